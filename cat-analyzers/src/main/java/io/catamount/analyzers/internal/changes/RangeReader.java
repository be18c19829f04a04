package io.catamount.analyzers.internal.changes;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one range of a domain's reports, and remembers their caveats. For one thread. */
public final class RangeReader {
    /** About 25 MB as a report's rows. Of a table with more, only the busiest rows are read. */
    private static final double MAX_BUCKETS = 300_000;

    private static final double BUCKETS_PER_DOUBLING = 64;

    private final Reports reports;
    private final ReportQuery range;
    private final List<Caveat> caveats = new ArrayList<>();

    /** The query's filters apply to the transaction report. */
    public RangeReader(Reports reports, ReportQuery range) {
        this.reports = reports;
        this.range = range;
    }

    /** The transactions by their values of these dimensions, with distributions. */
    Map<Map<String, String>, RowSummary> transactions(List<String> by) {
        ReportQuery query = range.withRowsFor(by);
        String last = by.get(by.size() - 1);
        Set<String> busiest = new HashSet<>();
        double buckets = 0;
        for (Map<String, @Nullable Object> row :
                reports.query("transaction", query).rows()) {
            buckets += mostBuckets(row);
            if (buckets <= MAX_BUCKETS) {
                busiest.add(String.valueOf(row.get(last)));
            }
        }
        Map<Map<String, String>, RowSummary> rows =
                rows("transaction", (buckets <= MAX_BUCKETS ? query : query.where(last, busiest::contains)).inDetail());
        // Reports take a 4xx for the caller's failure, but a name that turns its callers away is broken.
        if (by.contains("name")) {
            rows("transaction", query.where("httpStatus", status -> status.startsWith("4")))
                    .forEach((key, refused) -> rows.computeIfPresent(
                            key, (same, all) -> all.withFailures(refused.count - refused.failures)));
        }
        return rows;
    }

    /** The rows of a query, whatever its range, by their dimensions. */
    public Map<Map<String, String>, RowSummary> rows(String report, ReportQuery query) {
        ReportResult result = reports.query(report, query);
        caveats.addAll(result.caveats());
        Map<Map<String, String>, RowSummary> table = new LinkedHashMap<>();
        for (Map<String, @Nullable Object> row : result.rows()) {
            // What an overflow row holds is not the same from one range to the next.
            if (!row.containsKey("overflow")) {
                Map<String, String> key = new LinkedHashMap<>();
                result.by().forEach(dimension -> key.put(dimension, String.valueOf(row.get(dimension))));
                table.put(key, new RowSummary(row));
            }
        }
        return table;
    }

    RowSummary total(String report, Map<String, String> filters) {
        ReportResult result = reports.query(
                report,
                new ReportQuery(range.domain(), range.fromMillis(), range.toMillis(), filters)
                        .withRowsFor(reports.dimensions(report).subList(0, 1)));
        caveats.addAll(result.caveats());
        // The cross report has the figures of both ends.
        return new RowSummary(result.total().get("client") instanceof Map<?, ?> client ? client : result.total());
    }

    public List<Caveat> caveats() {
        return caveats;
    }

    private static double mostBuckets(Map<?, ?> row) {
        if (row.get("count") instanceof Long count
                && row.get("minMs") instanceof Double min
                && row.get("maxMs") instanceof Double max) {
            double doublings = Math.log((max + 0.001) / (min + 0.001)) / Math.log(2);
            return Math.min((double) count, 1 + BUCKETS_PER_DOUBLING * doublings);
        }
        return 0;
    }
}
