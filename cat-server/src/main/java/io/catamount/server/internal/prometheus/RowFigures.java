package io.catamount.server.internal.prometheus;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The fields of a report's row in one step, as numbers. For one thread. */
final class RowFigures {
    /**
     * From 0.1 ms to 100 s, each at most a quarter above the one before. Every histogram has them all, since PromQL can add up
     * only histograms with the same bounds.
     */
    private static final long[] BOUNDS_MICROS = LongStream.concat(
                    LongStream.iterate(1, scale -> scale <= 100_000, scale -> scale * 10)
                            .flatMap(scale -> LongStream.of(
                                            100, 125, 150, 175, 200, 250, 300, 350, 400, 500, 600, 700, 800)
                                    .map(bound -> bound * scale)),
                    LongStream.of(100_000_000, Long.MAX_VALUE))
            .toArray();

    /** The values of {@code le}, in which whole seconds are spelled as in the scrape. */
    static final List<String> BOUNDS = Arrays.stream(BOUNDS_MICROS)
            .mapToObj(micros -> micros == Long.MAX_VALUE
                    ? "+Inf"
                    : BigDecimal.valueOf(micros, 6).toPlainString().replaceFirst("(?<=\\d)0+$", ""))
            .toList();

    private final Map<String, @Nullable Object> fields;
    private double @Nullable [] callsUpTo;

    RowFigures(Map<String, @Nullable Object> fields) {
        this.fields = fields;
    }

    /** NaN if the row has none. */
    double number(String field) {
        return fields.get(field) instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    /** A business metric's kind, or empty if its client gave none. */
    String kind() {
        return fields.get("kind") instanceof String kind ? kind : "";
    }

    /** The calls that took no longer than the bound at this place in {@link #BOUNDS}. The row must be in detail. */
    double callsUpTo(int bound) {
        if (callsUpTo == null) {
            callsUpTo = new double[BOUNDS_MICROS.length];
            for (Object pair : fields.get("distribution") instanceof List<?> pairs ? pairs : List.of()) {
                List<?> millisAndCalls = (List<?>) pair;
                long micros = Math.round(((Number) millisAndCalls.get(0)).doubleValue() * 1_000);
                int found = Arrays.binarySearch(BOUNDS_MICROS, micros);
                callsUpTo[found < 0 ? -found - 1 : found] += ((Number) millisAndCalls.get(1)).doubleValue();
            }
            for (int place = 1; place < callsUpTo.length; place++) {
                callsUpTo[place] += callsUpTo[place - 1];
            }
        }
        return callsUpTo[bound];
    }
}
