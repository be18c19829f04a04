package io.catamount.server.internal.changes;

import io.catamount.analyzers.internal.changes.Changes;
import io.catamount.analyzers.internal.changes.Explanation;
import io.catamount.analyzers.internal.changes.Finding;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Completeness;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.QueryRanges;
import io.catamount.server.internal.web.RouteRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** {@code /api/v1/changes}. */
public final class ChangesApi implements Api {
    private static final Duration USUAL_LENGTH = Duration.ofMinutes(15);
    private static final long SHORTEST_USUAL_BASELINE_MILLIS =
            Duration.ofHours(1).toMillis();

    private final Changes changes;
    private final Clock clock;

    public ChangesApi(Reports reports, Clock clock) {
        this.changes = new Changes(reports);
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/changes", Access.VIEWER, call -> explain(new QueryParameters(call)));
    }

    private Json explain(QueryParameters parameters) {
        String domain = parameters.takeDomain();
        QueryRanges ranges = QueryRanges.take(parameters, USUAL_LENGTH, clock.millis());
        parameters.refuseOthers();

        QueryRanges.Range current = ranges.current();
        QueryRanges.Range earlier = ranges.earlier() != null
                ? ranges.earlier()
                : new QueryRanges.Range(
                        current.fromMillis() - Math.max(SHORTEST_USUAL_BASELINE_MILLIS, current.lengthMillis()),
                        current.fromMillis());
        Explanation explanation = changes.explain(
                domain, earlier.fromMillis(), earlier.toMillis(), current.fromMillis(), current.toMillis());
        Json answer = new Json()
                .with("domain", domain)
                .with("verdict", label(explanation.verdict()))
                .with("summary", explanation.summary());
        return describe(explanation.after(), answer)
                .with("earlier", describe(explanation.before(), new Json()))
                .with(
                        "findings",
                        explanation.findings().stream()
                                .map(ChangesApi::describe)
                                .toList());
    }

    private static Json describe(Explanation.Side side, Json json) {
        return json.with("from", side.fromMillis())
                .with("to", side.toMillis())
                .with("completeness", Completeness.of(side.caveats()))
                .with("requests", side.requests());
    }

    private static Json describe(Finding finding) {
        Json json = new Json()
                .with("kind", label(finding.kind()))
                .with("measure", label(finding.measure()))
                .with("worse", finding.worse())
                .with("subject", finding.subject())
                .with("summary", finding.summary())
                .with("share", finding.share())
                .with("traceId", finding.traceId())
                .with("explainedBy", finding.explainedBy())
                .with("before", finding.before())
                .with("after", finding.after());
        ProblemHistory.FirstSeen first = finding.firstSeen();
        return first == null
                ? json
                : json.with("new", finding.isNew())
                        .with("firstSeen", first.millis())
                        .with("maybeEarlier", first.maybeEarlier())
                        .with("historyFrom", first.historyFromMillis());
    }

    /** DOWNSTREAM_HOST becomes downstreamHost. */
    private static String label(Enum<?> constant) {
        return Pattern.compile("_(.)")
                .matcher(constant.name().toLowerCase(Locale.ROOT))
                .replaceAll(part -> part.group(1).toUpperCase(Locale.ROOT));
    }
}
