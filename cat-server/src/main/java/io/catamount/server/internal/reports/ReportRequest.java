package io.catamount.server.internal.reports;

import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the parameters of {@code /api/v1/reports/{name}} ask for, checked. */
record ReportRequest(String analyzer, ReportQuery query, QueryRanges ranges, int limit, List<String> trend) {
    /** Reaches any dimension, even one that has the name of a parameter, and any value, even the empty one. */
    private static final String WHERE = "where.";

    /** Takes every parameter that is left. */
    static ReportRequest take(QueryParameters parameters, Reports reports, String analyzer, long nowMillis) {
        String domain = reports.isAcrossDomains(analyzer)
                ? parameters.take("domain").orElse(ReportQuery.ALL_DOMAINS)
                : parameters.takeDomain();
        QueryRanges ranges = QueryRanges.take(parameters, Duration.ofHours(1), nowMillis);
        List<String> by = parameters.takeList("by");
        Optional<ChronoUnit> step = parameters.takeUnit("step", "minute", "hour", "day", "week", "month");
        Optional<String> series = parameters.takeChoice("series", "total", "rows");
        List<String> trend = parameters.takeList("trend");
        if (step.isEmpty() && (series.isPresent() || !trend.isEmpty())) {
            throw new ProblemException(
                    400, (series.isPresent() ? "series" : "trend") + " needs a step, such as step=hour.");
        }
        boolean seriesInRows = series.equals(Optional.of("rows"));
        if (seriesInRows && !trend.isEmpty()) {
            throw new ProblemException(400, "Give either series=rows or trend, not both.");
        }
        boolean detailed = parameters.takeChoice("detail", "true", "false").equals(Optional.of("true"));
        int limit = parameters.takeCount("limit").orElse(Integer.MAX_VALUE);

        Map<String, String> filters = filters(parameters, analyzer, reports.dimensions(analyzer));
        ReportQuery query = new ReportQuery(
                        domain, ranges.current().fromMillis(), ranges.current().toMillis(), filters)
                .withRowsFor(by);
        if (step.isPresent()) {
            query = query.withSeries(new Step(step.get(), ranges.zone()), seriesInRows || !trend.isEmpty());
        }
        return new ReportRequest(analyzer, detailed ? query.inDetail() : query, ranges, limit, trend);
    }

    private static Map<String, String> filters(QueryParameters parameters, String analyzer, List<String> dimensions) {
        Map<String, String> filters = new HashMap<>();
        parameters.restKeepingEmpty(WHERE).forEach((name, value) -> {
            String dimension = name.startsWith(WHERE) ? name.substring(WHERE.length()) : name;
            if (!dimensions.contains(dimension)) {
                throw new ProblemException(
                        400,
                        "The " + analyzer + " report has no \"" + name + "\". Its dimensions are "
                                + String.join(", ", dimensions) + "; the other parameters are " + parameters.known()
                                + ".");
            }
            if (filters.put(dimension, value) != null) {
                throw new ProblemException(
                        400, "Give either " + dimension + " or " + WHERE + dimension + ", not both.");
            }
        });
        return filters;
    }
}
