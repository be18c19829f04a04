package io.catamount.server.internal.changes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.changes.Changes;
import io.catamount.analyzers.internal.changes.Explanation;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.RouteRegistry;
import java.time.Duration;

/** {@code /api/v1/changes}. */
public final class ChangesApi implements Api {
    private static final Duration USUAL_LENGTH = Duration.ofMinutes(15);
    private static final long SHORTEST_USUAL_BASELINE_MILLIS =
            Duration.ofHours(1).toMillis();

    private final ServiceReports reports;
    private final Changes changes;
    private final Clock clock;

    @Doc(name = "Changes")
    private record ChangesAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped Explanation changes) {}

    public ChangesApi(ServiceReports reports, Clock clock) {
        this.reports = reports;
        this.changes = new Changes(reports);
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/changes",
                        Access.VIEWER,
                        "changes",
                        "Ranks what explains a change in latency or failures between two ranges")
                .describe(
                        "The ranges must not overlap. By default the later one is the last 15 minutes. The earlier one"
                                + " ends where that starts, and is as long, or an hour if that is longer.")
                .params(QueryParameters.SERVICE)
                .params(QueryRanges.PARAMS)
                .returns("The verdict and its findings.")
                .answer(ChangesAnswer.class, request -> explain(request.parameters()));
    }

    private ChangesAnswer explain(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(parameters.takeService());
        QueryRanges ranges = QueryRanges.take(parameters, USUAL_LENGTH, clock.millis());
        parameters.refuseOthers();

        QueryRanges.Range current = ranges.current();
        QueryRanges.Range earlier = ranges.earlier() != null
                ? ranges.earlier()
                : new QueryRanges.Range(
                        current.fromMillis() - Math.max(SHORTEST_USUAL_BASELINE_MILLIS, current.lengthMillis()),
                        current.fromMillis());
        return new ChangesAnswer(
                scope,
                changes.explain(
                        scope.reportDomain(),
                        earlier.fromMillis(),
                        earlier.toMillis(),
                        current.fromMillis(),
                        current.toMillis()));
    }
}
