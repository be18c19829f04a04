package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.RuleMeasurement;

/** The lower bound of a measure of too few calls: its value had the missing calls succeeded and taken no time. */
final class PaddedMeasure {
    private PaddedMeasure() {}

    /** NaN where one of the missing calls would give the value. */
    static double valueOf(Condition test, RuleMeasurement sample, long fullCount) {
        String measure = test.measure();
        double calls = sample.callsBehind(measure);
        if (measure.equals("min") || measure.equals("max")) {
            return measure.equals("max") ? test.valueOf(sample, 1) : Double.NaN;
        }
        if (!measure.startsWith("p")) {
            return test.valueOf(sample, 1) * calls / (double) fullCount;
        }
        double percent = Double.parseDouble(measure.substring(1));
        double rank = Math.ceil(percent * (double) fullCount / 100) - ((double) fullCount - calls);
        return rank < 1 ? Double.NaN : sample.measure("p" + 100 * (rank - 0.5) / calls, 0, 1);
    }
}
