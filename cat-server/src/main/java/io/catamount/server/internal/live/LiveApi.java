package io.catamount.server.internal.live;

import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.analyzers.internal.live.LiveQuery;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.analyzers.node.MetricNode;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.server.internal.operations.MetricsManager;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** {@code /api/v1/live} and {@code /api/v1/live/tree}, their streams, and {@code /metrics/applications}. */
public final class LiveApi implements Api, Disposable {
    private static final int DEFAULT_SECONDS = 10;
    private static final int DEFAULT_ROWS = 200;
    private static final int MAX_ROWS = 1_000;

    private final LiveSource view;
    private final ApplicationMetrics metrics;
    private final EventStreams streams = new EventStreams(Duration.ofSeconds(1));

    /** Prometheus is given only this server's own calls, as it scrapes each. */
    public LiveApi(LiveSource view, LiveView own) {
        this.view = view;
        this.metrics = new ApplicationMetrics(own);
    }

    @Override
    public void mount(RouteRegistry routes) {
        mount(routes, "/api/v1/live", query -> describe(view.resources(query)));
        mount(routes, "/api/v1/live/tree", query -> describe(view.tree(query)));
        routes.query("/metrics/applications", Access.VIEWER, call -> {
            QueryParameters parameters = new QueryParameters(call);
            String domain = parameters.take("domain").orElse(null);
            parameters.refuseOthers();
            return Response.of(MetricsManager.CONTENT_TYPE, metrics.scrape(domain));
        });
    }

    private void mount(RouteRegistry routes, String path, Function<LiveQuery, Json> answer) {
        routes.query(path, Access.VIEWER, call -> answer.apply(query(call)));
        routes.get(path + "/stream", Access.VIEWER, call -> {
            LiveQuery query = query(call);
            streams.open(call, () -> routes.stillAdmits(call, Access.VIEWER), () -> answer.apply(query));
        });
    }

    /** Ends the streams. */
    @Override
    public void destroy() {
        streams.close();
    }

    private static LiveQuery query(RoutingContext call) {
        QueryParameters parameters = new QueryParameters(call);
        LiveQuery query = new LiveQuery(
                parameters.takeDomain(),
                parameters.take("type").orElse(null),
                parameters.take("name").orElse(null),
                parameters.takeCount("seconds").orElse(DEFAULT_SECONDS),
                parameters.takeCount("limit").orElse(DEFAULT_ROWS));
        parameters.refuseOthers();
        if (query.limit() < 1 || query.limit() > MAX_ROWS) {
            throw new ProblemException(400, "limit must be from 1 to " + MAX_ROWS + ", not " + query.limit() + ".");
        }
        return query;
    }

    private static Json describe(LiveAnswer answer) {
        List<LiveAnswer.Reason> reasons = answer.reasons();
        Json completeness = new Json()
                .with("complete", reasons.stream().noneMatch(LiveAnswer.Reason::callsMissing))
                .with("exact", reasons.isEmpty())
                .with(
                        "reasons",
                        reasons.stream()
                                .map(reason -> new Json()
                                        .with("reason", reason.reason())
                                        .with("message", reason.message()))
                                .toList());
        return new Json()
                .with("from", answer.fromMillis())
                .with("to", answer.toMillis())
                .with("settledTo", answer.settledToMillis())
                .with("completeness", completeness)
                .with("lateCalls", answer.lateCalls())
                .with("omittedRows", answer.omittedRows())
                .with("rows", answer.rows().stream().map(LiveApi::describe).toList());
    }

    private static Json describe(LiveAnswer.Row row) {
        List<MetricNode> seconds = row.seconds();
        MetricNode total = row.total();
        Json series = new Json()
                .with("count", seconds.stream().mapToLong(MetricNode::success).toArray())
                .with(
                        "failures",
                        seconds.stream().mapToLong(MetricNode::exception).toArray())
                .with("blocked", seconds.stream().mapToLong(MetricNode::block).toArray())
                .with("sumMs", seconds.stream().mapToDouble(LiveApi::sumMillis).toArray())
                .with(
                        "concurrency",
                        seconds.stream().mapToDouble(MetricNode::concurrency).toArray());
        Json json = new Json()
                .with("type", row.resource().type())
                .with("name", row.resource().name())
                .with("count", total.success())
                .with("failures", total.exception())
                .with("blocked", total.block())
                .with("sumMs", sumMillis(total))
                .with("series", series);
        if (row.overflow()) {
            json.with("overflow", true);
        }
        if (row.aggregated()) {
            json.with("aggregated", true);
        }
        return row.children().isEmpty()
                ? json
                : json.with(
                        "children",
                        row.children().stream().map(LiveApi::describe).toList());
    }

    private static double sumMillis(MetricNode counts) {
        return (double) counts.rtMicros() / 1_000;
    }
}
