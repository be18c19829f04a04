package io.catamount.server.internal.judging;

import io.catamount.server.internal.rules.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one test found.
 *
 * @param values those that it judged, the oldest first. NaN where there was nothing to measure
 * @param threshold NaN if it has no baseline
 * @param doubt why the outcome is unknown
 */
public record Judgement(
        Outcome outcome,
        Condition test,
        List<Double> values,
        double threshold,
        @Nullable String doubt,
        @Nullable String traceId) {
    public double value() {
        return values.get(values.size() - 1);
    }

    Judgement as(Outcome other, @Nullable String why) {
        return new Judgement(other, test, values, threshold, why, traceId);
    }
}
