package io.catamount.server.internal.catreports;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A row of one of our reports, with the minute of the hour that it is about if it was asked for by the minute. */
record CatRow(Map<?, ?> fields, int minute) {
    /** How far above its bucket's middle a duration can lie. */
    private static final double HALF_BUCKET = 1.0 / 128;

    /** Empty for a dimension that the row sums over. */
    String key(String dimension) {
        return Objects.toString(fields.get(dimension), "");
    }

    @Nullable
    String text(String field) {
        return (String) fields.get(field);
    }

    boolean has(String field) {
        return fields.get(field) != null;
    }

    long count(String field) {
        return fields.get(field) instanceof Number number ? number.longValue() : 0;
    }

    double number(String field) {
        return fields.get(field) instanceof Number number ? number.doubleValue() : 0;
    }

    CatRow part(String field) {
        return new CatRow(fields.get(field) instanceof Map<?, ?> part ? part : Map.of(), minute);
    }

    /** The mean to more than the microsecond that the row gives. */
    double meanMs() {
        return number("sumMs") / (double) Math.max(1, count("count"));
    }

    double failPercent() {
        return 100 * number("failures") / (double) Math.max(1, count("count"));
    }

    /**
     * The calls of a detailed row, counted under the step that their milliseconds belong to. Each is taken at the top of
     * its bucket, so that one which just reaches a step is never put below it.
     */
    NavigableMap<Long, Long> countsBy(LongUnaryOperator step) {
        NavigableMap<Long, Long> counts = new TreeMap<>();
        for (Object bucket : (List<?>) requireNonNull(fields.get("distribution"))) {
            List<?> pair = (List<?>) bucket;
            double top = Math.min(number("maxMs"), ((Number) pair.get(0)).doubleValue() * (1 + HALF_BUCKET));
            counts.merge(step.applyAsLong((long) top), ((Number) pair.get(1)).longValue(), Long::sum);
        }
        return counts;
    }
}
