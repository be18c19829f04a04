package io.catamount.analyzers.internal.services;

import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds when a domain's reports begin. */
public final class FirstRecord {
    private FirstRecord() {}

    /**
     * The first time at which the report's field is above zero: to the minute while minutes are kept, and otherwise to the hour.
     * The largest long if there is none.
     */
    public static long of(
            Reports reports, String report, String field, String domain, long earliestMillis, long toMillis) {
        long from = earliestMillis;
        long to = toMillis;
        for (ChronoUnit unit : List.of(ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)) {
            Step step = new Step(unit, ZoneOffset.UTC);
            Stream<Map<String, @Nullable Object>> points = reports.names().contains(report)
                    ? reports
                            .query(report, new ReportQuery(domain, from, to, Map.of()).withSeries(step, false))
                            .series()
                            .stream()
                    : Stream.empty();
            Long first = points.filter(point -> point.get(field) instanceof Long count && count > 0)
                    .map(point -> (Long) point.get("time"))
                    .findFirst()
                    .orElse(null);
            if (first == null) {
                return Long.MAX_VALUE;
            }
            from = first;
            to = Math.min(to, step.plus(from, 1));
        }
        return from;
    }
}
