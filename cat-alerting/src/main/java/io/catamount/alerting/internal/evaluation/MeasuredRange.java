package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One or more minutes of a key, summed, and why calls may be missing from them. */
record MeasuredRange(
        RuleMeasurement sample, int minutes, @Nullable String doubt) {
    static final RuleMeasurement NO_CALLS = new RuleMeasurement();
    static final MeasuredRange EMPTY = new MeasuredRange(NO_CALLS, 0, null);

    static MeasuredRange sum(List<MeasuredRange> ranges) {
        RuleMeasurement sum = new RuleMeasurement();
        String doubt = null;
        int minutes = 0;
        for (MeasuredRange range : ranges) {
            sum.add(range.sample);
            minutes += range.minutes;
            doubt = range.doubt != null ? range.doubt : doubt;
        }
        return new MeasuredRange(sum, minutes, doubt);
    }

    /** The test's value for a window of single minutes. */
    static double valueOf(Condition test, List<MeasuredRange> window) {
        return test.aggregation() == Condition.Over.SUM
                ? window.stream()
                        .mapToDouble(minute -> minute.value(test))
                        .filter(Double::isFinite)
                        .reduce(Double::sum)
                        .orElse(Double.NaN)
                : sum(window).value(test);
    }

    double value(Condition test) {
        return test.valueOf(sample, minutes);
    }

    long calls(Condition test) {
        return (long) sample.callsBehind(test.measure());
    }
}
