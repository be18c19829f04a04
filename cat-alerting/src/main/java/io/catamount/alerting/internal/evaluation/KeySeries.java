package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The minutes of one key up to the one that is being evaluated, and the thresholds that its baselines give. For one thread. */
final class KeySeries {
    static final int HOUR_MINUTES = 60;

    /** The minute after the one that is being evaluated. Ranges of minutes are half-open. */
    final long end;

    private final MetricSource metrics;
    private final MinuteHistory history;
    private final List<String> key;
    private final long horizon;

    KeySeries(MetricSource metrics, MinuteHistory history, List<String> key, long minute, long horizonMinute) {
        this.metrics = metrics;
        this.history = history;
        this.key = key;
        this.end = minute + 1;
        this.horizon = horizonMinute;
    }

    boolean isAlive() {
        return history.selector.source != RuleSource.SERVER
                && metrics.isAlive(
                        history.domain, history.selector.valuesUnder(key).get("host"), end - 1);
    }

    boolean hasMoved() {
        return history.selector.source != RuleSource.SERVER
                && metrics.hasMoved(
                        history.domain, history.selector.valuesUnder(key).get("host"), end - 1);
    }

    List<MeasuredRange> minutes(long from, long to) {
        List<MeasuredRange> ranges = new ArrayList<>();
        for (MetricSource.Minute minute : history.get(metrics, from, to, horizon)) {
            RuleMeasurement sample = minute.samples().get(key);
            boolean folded = sample == null ? minute.capped() : sample.lowerBound;
            ranges.add(new MeasuredRange(
                    sample != null ? sample : MeasuredRange.NO_CALLS,
                    1,
                    minute.doubt() == null && folded ? Caveat.Reason.CAPPED.label() : minute.doubt()));
        }
        return ranges;
    }

    /** Whether the key had not been seen for so many days before this minute. */
    boolean isNew(int days) {
        return metrics.isNew(history.selector, history.domain, key, end - 1, days);
    }

    /** How many minutes before the test's own its baseline lies. */
    static int offsetOf(Baseline baseline) {
        return baseline == Baseline.YESTERDAY
                ? 24 * HOUR_MINUTES
                : baseline == Baseline.WEEK ? 7 * 24 * HOUR_MINUTES : 0;
    }

    /** The threshold for the values of these minutes. */
    double threshold(Condition test, long from, long to, @Nullable Double heldTo) {
        if (test.against().isEmpty()) {
            return test.atLeast().or(test::atMost).orElseThrow();
        }
        Baseline against = test.against().get();
        if (against != Baseline.HOUR) {
            List<MeasuredRange> then = minutes(from - offsetOf(against), to - offsetOf(against));
            return canBeBaseline(MeasuredRange.sum(then))
                    ? test.thresholdFrom(MeasuredRange.valueOf(test, then))
                    : Double.NaN;
        }
        return heldTo != null ? heldTo : thresholdFromTheHourBefore(test, end - test.windowMinutes(), to - from);
    }

    /** The threshold for a value of so many minutes, from the hour before {@code start}. */
    double thresholdFromTheHourBefore(Condition test, long start, long minutes) {
        List<MeasuredRange> sound = minutes(start - HOUR_MINUTES, start).stream()
                .filter(minute -> minute.doubt() == null)
                .toList();
        MeasuredRange hour = MeasuredRange.sum(sound);
        if (sound.size() < HOUR_MINUTES / 2 || !canBeBaseline(hour)) {
            return Double.NaN;
        }
        // What grows with time is scaled from the hour's length to the window's.
        double perMinute = test.valueOf(hour.sample(), sound.size())
                / (RuleMeasurement.isATotal(test.measure()) && !test.measure().equals("perSecond") ? sound.size() : 1);
        boolean grows = test.aggregation() == Over.SUM
                || (RuleMeasurement.isATotal(test.measure()) && !test.measure().equals("perSecond"));
        return test.thresholdFrom(grows ? perMinute * (double) minutes : perMinute);
    }

    private static boolean canBeBaseline(MeasuredRange range) {
        return range.doubt() == null && range.sample().count() != 0;
    }

    /** The threshold that is past every one of these minutes. */
    static double thresholdFromEach(Condition test, List<MeasuredRange> earlier) {
        return earlier.stream()
                .mapToDouble(minute -> minute.doubt() == null ? test.thresholdFrom(minute.value(test)) : Double.NaN)
                .reduce(test.alertsOnHigh() ? Math::max : Math::min)
                .orElseThrow();
    }
}
