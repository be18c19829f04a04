package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.statistics.DurationDistribution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One row of a report, cut down to what a comparison needs. Durations are milliseconds. */
public final class RowSummary {
    private static final List<String> FIELDS = List.of(
            "failures",
            "perSecond",
            "meanMs",
            "p50Ms",
            "p95Ms",
            "p99Ms",
            "message",
            "frame",
            "firstSeen",
            "recentTraceId",
            "slowestTraceId",
            "failedTraceId");

    static final RowSummary NONE = new RowSummary(Map.of("count", 0L));

    public final long count;
    public final long failures;

    /** Null if the report gave none. */
    final @Nullable DurationDistribution durations;

    private final Map<String, @Nullable Object> fields = new HashMap<>();

    RowSummary(Map<?, ?> row) {
        this(
                row,
                row.get("distribution") instanceof List<?> pairs && !pairs.isEmpty()
                        ? DurationDistribution.ofPairs(pairs)
                        : null);
    }

    private RowSummary(Map<?, ?> row, @Nullable DurationDistribution durations) {
        this.durations = durations;
        FIELDS.stream().filter(row::containsKey).forEach(field -> fields.put(field, row.get(field)));
        count = row.get("count") instanceof Long calls ? calls : 0;
        failures = row.get("failures") instanceof Long failed ? Math.min(count, failed) : 0;
    }

    RowSummary withFailures(long more) {
        Map<String, @Nullable Object> row = new HashMap<>(fields);
        row.put("count", count);
        row.put("failures", failures + more);
        return new RowSummary(row, durations);
    }

    /** Of an error, within its range. */
    long firstSeenMillis() {
        return (long) number("firstSeen");
    }

    double failureRate() {
        return count == 0 ? 0 : (double) failures / (double) count;
    }

    /** What one call costs: the capped mean, or the share that fails. */
    double level(Measure measure) {
        return measure == Measure.FAILURES
                ? failureRate()
                : durations == null ? number("meanMs") : durations.cappedMean();
    }

    public @Nullable String traceId(String preferred) {
        return fields.get(preferred) instanceof String id ? id : (String) fields.get("recentTraceId");
    }

    ComparedFigures figures(Optional<Double> cappedMeanMs) {
        ComparedFigures.ComparedCalls calls = fields.get("failures") instanceof Long failed
                ? new ComparedFigures.ComparedCalls(
                        failed,
                        number("perSecond"),
                        millis("meanMs"),
                        millis("p50Ms"),
                        millis("p95Ms"),
                        millis("p99Ms"))
                : null;
        ComparedFigures.ComparedError error = fields.containsKey("message")
                ? new ComparedFigures.ComparedError((String) fields.get("message"), (String) fields.get("frame"))
                : null;
        return new ComparedFigures(count, calls, error, cappedMeanMs);
    }

    private @Nullable Double millis(String field) {
        return (Double) fields.get(field);
    }

    private double number(String field) {
        return fields.get(field) instanceof Number number ? number.doubleValue() : 0;
    }
}
