package io.catamount.server.internal.explore;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.explore.AttributeSurvey;
import io.catamount.analyzers.internal.explore.Exploration;
import io.catamount.analyzers.internal.explore.Explorer;
import io.catamount.analyzers.internal.explore.GroupQuery;
import io.catamount.analyzers.internal.explore.SpanRegion;
import io.catamount.analyzers.internal.explore.SpanSelection;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Step;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code /api/v1/explore} and {@code /api/v1/explore/attributes}. */
public final class ExploreApi implements Api {
    private static final int MAX_STEPS = 2_500;
    private static final int MAX_POINTS = 100_000;

    private static final Param BY = Param.text(
                    "by",
                    "Up to " + GroupQuery.MAX_KEYS + " keys, with commas between or each in a parameter of its own.")
            .example("tenant.id");
    private static final Param STEP = Param.choice(
            "step", "Adds a series of at most 2,500 points, with a heat map's buckets.", "minute", "hour", "day");
    private static final Param SERIES = Param.choice(
                    "series", "With step, rows puts a series in each row too.", "total", "rows")
            .byDefault("total");
    private static final Param LIMIT = Param.integer("limit", "At most so many rows. The total still covers all.")
            .range(0, 5_000)
            .byDefault(1_000);
    private static final Param FORMAT =
            Param.choice("format", "", "json", "csv").byDefault("json");

    private static final Param REGION_FROM = Param.text(
                    "regionFrom", "The region's start. With no bound at all, there is no region.")
            .example("2026-03-10T10:00Z");
    private static final Param REGION_TO = Param.text("regionTo", "Its end.").example("2026-03-10T11:00Z");
    private static final Param REGION_MIN =
            Param.number("regionMinMs", "Its least duration.").atLeast(0).example(100);
    private static final Param REGION_MAX = Param.number("regionMaxMs", "The duration that it stays under.")
            .atLeast(0)
            .example(500);

    private final Explorer explorer;
    private final ServiceReports reports;
    private final Clock clock;

    @Doc(name = "Exploration")
    private record ExploreAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped Exploration exploration) {}

    @Doc(name = "AttributeSurvey")
    private record SurveyAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped AttributeSurvey survey) {}

    public ExploreApi(Explorer explorer, ServiceReports reports, Clock clock) {
        this.explorer = explorer;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/explore",
                        Access.VIEWER,
                        "explore",
                        "Counts and times spans by any attribute, by default in the last hour")
                .describe(QueryParameters.FILTERS + ScanResponse.DESCRIPTION)
                .params(SelectionRequest.PARAMS)
                .params(BY, STEP, SERIES, LIMIT, FORMAT)
                .returns("Rows with the busiest first, and their total.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .produces(Response.JSON, ExploreAnswer.class)
                .produces("text/csv")
                .on(HandlerPool.SCANS)
                .respond(this::explore);
        routes.get(
                        "/api/v1/explore/attributes",
                        Access.VIEWER,
                        "exploreAttributes",
                        "Lists the keys of some spans, and ranks the attributes that set a region of them apart")
                .describe(QueryParameters.FILTERS + ScanResponse.DESCRIPTION)
                .params(SelectionRequest.PARAMS)
                .params(REGION_FROM, REGION_TO, REGION_MIN, REGION_MAX)
                .returns("The keys, and the differences.")
                .produces(Response.JSON, SurveyAnswer.class)
                .on(HandlerPool.SCANS)
                .respond(this::survey);
    }

    private Response explore(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        SelectionRequest asked = SelectionRequest.take(parameters, reports, clock.millis());
        List<String> by = parameters.takeList(BY.name()).stream()
                .map(String::strip)
                .filter(key -> !key.isEmpty())
                .distinct()
                .toList();
        List<Long> steps = parameters
                .takeUnit(STEP.name(), "minute", "hour", "day")
                .map(unit -> stepsOf(new Step(unit, asked.zone()), asked.selection()))
                .orElse(List.of());
        boolean seriesInRows = parameters.takeChoice(SERIES).equals(Optional.of("rows"));
        int limit = parameters.takeCount(LIMIT);
        boolean csv = parameters.takeChoice(FORMAT).equals(Optional.of("csv"));
        refuseOthers(parameters);
        if (by.size() > GroupQuery.MAX_KEYS) {
            throw new ProblemException(
                    400, "by takes at most " + GroupQuery.MAX_KEYS + " keys, not " + by.size() + ".");
        }
        if (seriesInRows && steps.isEmpty()) {
            throw new ProblemException(400, "series needs a step, such as step=minute.");
        }
        ScanResponse response = new ScanResponse(request, !csv);
        Exploration answer = explorer.group(
                new GroupQuery(asked.selection(), by, steps, seriesInRows),
                seriesInRows ? Math.min(limit, MAX_POINTS / steps.size()) : limit,
                response.run(asked.budget()));
        return csv
                ? new ExploreCsv(answer, asked).response(seriesInRows)
                : response.endWith(new ExploreAnswer(asked.scope(), answer));
    }

    private static List<Long> stepsOf(Step step, SpanSelection selection) {
        List<Long> starts = Stream.iterate(
                        step.floor(selection.fromMillis()),
                        start -> start < selection.toMillis(),
                        start -> step.plus(start, 1))
                .limit(MAX_STEPS + 1)
                .toList();
        if (starts.size() > MAX_STEPS) {
            throw new ProblemException(
                    400, "A series has at most " + MAX_STEPS + " points. Take a longer step or a shorter range.");
        }
        return starts;
    }

    private Response survey(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        SelectionRequest asked = SelectionRequest.take(parameters, reports, clock.millis());
        Optional<Long> from = parameters.takeTime(REGION_FROM.name());
        Optional<Long> to = parameters.takeTime(REGION_TO.name());
        Optional<Long> min = parameters.takeMicros(REGION_MIN);
        Optional<Long> max = parameters.takeMicros(REGION_MAX);
        refuseOthers(parameters);
        SpanRegion region = Stream.of(from, to, min, max).allMatch(Optional::isEmpty)
                ? SpanRegion.NOTHING
                : new SpanRegion(
                        from.orElse(0L), to.orElse(Long.MAX_VALUE), min.orElse(0L), max.orElse(Long.MAX_VALUE));
        ScanResponse response = new ScanResponse(request, true);
        return response.endWith(new SurveyAnswer(
                asked.scope(), explorer.survey(asked.selection(), region, response.run(asked.budget()))));
    }

    /** What is left is most likely a filter without its prefix. */
    private static void refuseOthers(QueryParameters parameters) {
        parameters.rest().keySet().stream().findFirst().ifPresent(name -> {
            throw new ProblemException(
                    400,
                    "There is no parameter \"" + name + "\". To filter by it, write where." + name + ". There are: "
                            + parameters.known() + ".");
        });
    }
}
