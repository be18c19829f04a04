package io.catamount.server.internal.diagnosis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.changes.Changes;
import io.catamount.analyzers.internal.changes.Explanation;
import io.catamount.analyzers.internal.diagnosis.ComparedRanges;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.diagnosis.Diagnosis;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.RouteRegistry;
import java.time.Duration;
import java.util.Optional;

/** {@code /api/v1/diagnosis} and {@code /api/v1/changes}. */
public final class DiagnosisApi implements Api {
    private static final Duration USUAL_LENGTH = Duration.ofMinutes(15);
    private static final long SHORTEST_USUAL_BASELINE_MILLIS =
            Duration.ofHours(1).toMillis();
    private static final String RANGES =
            "The ranges must not overlap. By default the later one is the last 15 minutes. The earlier one"
                    + " ends where that starts, and is as long, or an hour if that is longer.";

    private final ServiceReports reports;
    private final Diagnoser diagnoser;
    private final Clock clock;

    @Doc(name = "Diagnosis")
    private record DiagnosisAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped Diagnosis diagnosis) {}

    @Doc(name = "Changes")
    private record ChangesAnswer(
            @JsonUnwrapped ServiceScope scope,
            @JsonUnwrapped Explanation changes) {}

    public DiagnosisApi(ServiceReports reports, Diagnoser diagnoser, Clock clock) {
        this.reports = reports;
        this.diagnoser = diagnoser;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/diagnosis",
                        Access.VIEWER,
                        "diagnosis",
                        "Ranks the causes of what got worse in an environment")
                .describe(RANGES)
                .params(QueryParameters.ENVIRONMENT)
                .params(QueryRanges.PARAMS)
                .returns("The verdict and its causes.")
                .on(HandlerPool.DIAGNOSES)
                .answer(DiagnosisAnswer.class, request -> diagnose(request.parameters()));
        routes.get(
                        "/api/v1/changes",
                        Access.VIEWER,
                        "changes",
                        "Ranks what explains a change in one service's latency or failures")
                .describe(RANGES)
                .params(QueryParameters.SERVICE)
                .params(QueryRanges.PARAMS)
                .returns("The verdict and its findings.")
                .on(HandlerPool.DIAGNOSES)
                .answer(ChangesAnswer.class, request -> explain(request.parameters()));
    }

    private DiagnosisAnswer diagnose(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(
                new ServiceSelector("", parameters.take(QueryParameters.ENVIRONMENT), Optional.empty()));
        return new DiagnosisAnswer(scope, diagnoser.diagnose(takeRanges(scope, parameters)));
    }

    private ChangesAnswer explain(QueryParameters parameters) {
        ServiceScope scope = reports.scopeOf(parameters.takeService());
        return new ChangesAnswer(
                scope, new Changes(reports, diagnoser).explain(scope.key(), takeRanges(scope, parameters)));
    }

    private ComparedRanges takeRanges(ServiceScope scope, QueryParameters parameters) {
        QueryRanges ranges = QueryRanges.take(parameters, USUAL_LENGTH, clock.millis());
        parameters.refuseOthers();
        QueryRanges.Range current = ranges.current();
        QueryRanges.Range earlier = ranges.earlier() != null
                ? ranges.earlier()
                : new QueryRanges.Range(
                        current.fromMillis() - Math.max(SHORTEST_USUAL_BASELINE_MILLIS, current.lengthMillis()),
                        current.fromMillis());
        return new ComparedRanges(
                scope.key().environment(),
                earlier.fromMillis(),
                earlier.toMillis(),
                current.fromMillis(),
                current.toMillis());
    }
}
