package io.catamount.server.internal.reports;

import io.catamount.analyzers.internal.business.TagSets;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the parameters of {@code /api/v1/reports/{name}} ask for, checked. */
record ReportRequest(
        String analyzer, ServiceScope scope, ReportQuery query, QueryRanges ranges, int limit, List<String> trend) {
    /** Reaches any dimension, even one that has the name of a parameter, and any value, even the empty one. */
    private static final String WHERE = "where.";

    private static final Param BY = Param.text(
                    "by",
                    "A row for each combination of these dimensions, with commas between. Each report has a default.")
            .example("host");
    private static final String[] STEPS = {"minute", "hour", "day", "week", "month"};
    private static final Param STEP = Param.choice("step", "Adds a series of at most 2,500 points.", STEPS);
    private static final Param SERIES = Param.choice(
                    "series", "With step, rows puts a series in each row too.", "total", "rows")
            .byDefault("total");
    private static final Param TREND = Param.text(
            "trend", "With step, puts these fields of the series in each row, as arrays. Commas go between.");
    private static final Param DETAIL =
            Param.flag("detail", "Adds the bulky fields, such as distribution.").byDefault(false);
    private static final Param LIMIT = Param.integer("limit", "At most so many rows. The total still covers all.")
            .atLeast(0)
            .example(10);
    static final Param FORMAT = Param.choice("format", "Without it, the Accept header decides.", "json", "csv");

    /** The parameters of one report, which include a filter for each of its dimensions. */
    static List<Param> params(Reports reports, String analyzer) {
        List<Param> params = new ArrayList<>();
        params.addAll(reports.isAcrossDomains(analyzer) ? QueryParameters.SERVICES : QueryParameters.SERVICE);
        params.addAll(QueryRanges.PARAMS);
        params.addAll(List.of(BY, STEP, SERIES, TREND, DETAIL, LIMIT, FORMAT));
        for (String dimension : reports.dimensions(analyzer)) {
            boolean taken = params.stream().anyMatch(param -> param.name().equals(dimension));
            params.add(Param.text(taken ? WHERE + dimension : dimension, "Only the calls with this value."));
        }
        return params;
    }

    /** Takes every parameter that is left. */
    static ReportRequest take(QueryParameters parameters, ServiceReports reports, String analyzer, long nowMillis) {
        ServiceSelector wanted =
                reports.isAcrossDomains(analyzer) ? parameters.takeServices() : parameters.takeService();
        QueryRanges ranges = QueryRanges.take(parameters, Duration.ofHours(1), nowMillis);
        List<String> by = parameters.takeList(BY.name());
        Optional<ChronoUnit> step = parameters.takeUnit(STEP.name(), STEPS);
        Optional<String> series = parameters.takeChoice(SERIES);
        List<String> trend = parameters.takeList(TREND.name());
        if (step.isEmpty() && (series.isPresent() || !trend.isEmpty())) {
            throw new ProblemException(
                    400, (series.isPresent() ? "series" : "trend") + " needs a step, such as step=hour.");
        }
        boolean seriesInRows = series.equals(Optional.of("rows"));
        if (seriesInRows && !trend.isEmpty()) {
            throw new ProblemException(400, "Give either series=rows or trend, not both.");
        }
        boolean detailed = parameters.takeChoice(DETAIL.name(), "true", "false").equals(Optional.of("true"));
        int limit = parameters.takeCount(LIMIT.name()).orElse(Integer.MAX_VALUE);

        List<String> dimensions = reports.dimensions(analyzer);
        Map<String, String> tags = dimensions.contains("tags") ? parameters.takeAll(TagSets.PREFIX) : Map.of();
        Map<String, String> filters = filters(parameters, analyzer, dimensions);
        ServiceScope scope = reports.scopeOf(wanted);
        ReportQuery query = new ReportQuery(
                        scope.reportDomain(),
                        ranges.current().fromMillis(),
                        ranges.current().toMillis(),
                        filters)
                .withRowsFor(by);
        if (!tags.isEmpty()) {
            if (filters.containsKey("tags")) {
                throw new ProblemException(400, "Give either tags or single tags, not both.");
            }
            query = query.where("tags", new TagSets.Having(tags));
        }
        if (scope.key().isAll() && wanted.namespace().isPresent()) {
            Set<String> members = reports.services().all().stream()
                    .filter(wanted::matches)
                    .map(ServiceKey::toString)
                    .collect(Collectors.toSet());
            query = query.where(dimensions.contains("caller") ? "caller" : "domain", new ServiceReports.AnyOf(members));
        }
        if (step.isPresent()) {
            query = query.withSeries(new Step(step.get(), ranges.zone()), seriesInRows || !trend.isEmpty());
        }
        return new ReportRequest(analyzer, scope, detailed ? query.inDetail() : query, ranges, limit, trend);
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
