package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one test for one key and minute.
 *
 * @param values those that were compared, the oldest first. NaN where there was nothing to measure
 * @param threshold NaN if there is no baseline
 * @param doubt why the outcome is unknown
 * @param pooled all the calls behind the values, if quiet minutes were pooled
 */
public record ConditionResult(
        ConditionState outcome,
        Condition test,
        List<Double> values,
        double threshold,
        @Nullable String doubt,
        @Nullable String traceId,
        @Nullable Pooled pooled) {
    /** The measure of so many calls, in so many of the latest minutes. */
    public record Pooled(double value, long calls, int minutes) {}

    public double value() {
        return pooled != null ? pooled.value() : values.get(values.size() - 1);
    }

    ConditionResult as(ConditionState other, @Nullable String why) {
        return new ConditionResult(other, test, values, threshold, why, traceId, pooled);
    }
}
