package io.catamount.analyzers.internal.business;

import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The business report without the figures that mean nothing. Each metric has a unit of its own, and a stored
 * {@link BusinessCell} does not know whose values it holds, so only a row's key can tell that they must not be added.
 */
public final class MetricRows {
    private static final String NAME = "name";
    private static final List<String> IN_THE_METRICS_UNIT =
            List.of("sum", "mean", "min", "max", "last", "p50Ms", "p90Ms", "p95Ms", "p99Ms", "p999Ms");

    private MetricRows() {}

    /** Unless the query picks one metric, its rows are by name too. */
    public static ReportResult query(Reports reports, ReportQuery query) {
        boolean named = query.filters().containsKey(NAME);
        ReportResult result = reports.query(
                "business",
                named
                        ? query
                        : query.withRowsFor(Stream.concat(Stream.of(NAME), query.by().stream())
                                .toList()));
        boolean several = result.rows().stream().anyMatch(MetricRows::isOverflow)
                || result.rows().stream().map(row -> row.get(NAME)).distinct().count() > 1;
        return new ReportResult(
                result.fromMillis(),
                result.toMillis(),
                result.by(),
                result.rows().stream()
                        .map(row -> meaningful(row, isOverflow(row)))
                        .toList(),
                meaningful(result.total(), several),
                result.series().stream()
                        .map(point -> meaningful(point, several))
                        .toList(),
                result.caveats());
    }

    private static boolean isOverflow(Map<String, @Nullable Object> row) {
        return ReportLimits.OVERFLOW.equals(row.get(NAME));
    }

    @SuppressWarnings("unchecked") // A row's points are such maps too.
    private static Map<String, @Nullable Object> meaningful(Map<String, @Nullable Object> row, boolean severalMetrics) {
        Map<String, @Nullable Object> figures = new LinkedHashMap<>(row);
        boolean mixed = "mixed".equals(row.get("kind"));
        // An OpenTelemetry counter's count is its value, which is stored as a whole number for each export.
        boolean countsFractions =
                "counter".equals(row.get("kind")) && row.get("sum") instanceof Double sum && sum != Math.rint(sum);
        if (mixed || countsFractions) {
            figures.put("count", null);
        }
        if (mixed || severalMetrics) {
            IN_THE_METRICS_UNIT.forEach(field -> figures.put(field, null));
            figures.keySet().removeAll(List.of("percentiles", "buckets"));
        }
        figures.computeIfPresent(
                "series",
                (key, points) -> ((List<Map<String, @Nullable Object>>) points)
                        .stream()
                                .map(point -> meaningful(point, severalMetrics))
                                .toList());
        return figures;
    }
}
