package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one range of a domain's reports, and remembers their caveats. */
final class RangeReader {
    /** About 25 MB as a report's rows. A table with more is read without its distributions. */
    private static final double MAX_BUCKETS = 300_000;

    private static final double BUCKETS_PER_DOUBLING = 64;

    private final Reports reports;
    private final ReportQuery range;
    private final List<Caveat> caveats = new ArrayList<>();

    RangeReader(Reports reports, ReportQuery range) {
        this.reports = reports;
        this.range = range;
    }

    /** The rows by their values of these dimensions, with distributions if they are wanted and fit. */
    Map<List<String>, RowSummary> table(String report, Map<String, String> filters, List<String> by, boolean timed) {
        Map<List<String>, RowSummary> table = new LinkedHashMap<>();
        if (!reports.names().contains(report)) {
            return table;
        }
        ReportQuery query =
                new ReportQuery(range.domain(), range.fromMillis(), range.toMillis(), filters).withRowsFor(by);
        ReportResult result = reports.query(report, query);
        if (timed
                && result.rows().stream()
                                .map(RangeReader::callersView)
                                .mapToDouble(RangeReader::mostBuckets)
                                .sum()
                        <= MAX_BUCKETS) {
            result = reports.query(report, query.inDetail());
        }
        caveats.addAll(result.caveats());
        for (Map<String, @Nullable Object> row : result.rows()) {
            // What an overflow row holds is not the same from one range to the next.
            if (!row.containsKey("overflow")) {
                table.put(
                        by.stream()
                                .map(dimension -> String.valueOf(row.get(dimension)))
                                .toList(),
                        new RowSummary(callersView(row)));
            }
        }
        return table;
    }

    Explanation.Side side(ReportQuery asked, RowSummary requests) {
        boolean moved = asked.fromMillis() != range.fromMillis() || asked.toMillis() != range.toMillis();
        return new Explanation.Side(
                new CoveredRange(range.fromMillis(), range.toMillis(), AnswerCaveats.ofComparedRange(caveats, moved)),
                requests.figures(Optional.empty()));
    }

    /** The cross report has the figures of both ends. */
    private static Map<?, ?> callersView(Map<String, @Nullable Object> row) {
        return row.get("client") instanceof Map<?, ?> client ? client : row;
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
