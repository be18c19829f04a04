package io.catamount.server.internal.live;

import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.analyzers.internal.live.LiveQuery;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** {@code /api/v1/live} and {@code /api/v1/live/tree}, their streams, and {@code /metrics/applications}. */
public final class LiveApi implements Api {
    private static final Param TYPE =
            Param.text("type", "Only resources or entry points of this type.").example("URL");
    private static final Param NAME = Param.text("name", "Only those of this name.");
    private static final Param SECONDS = Param.integer("seconds", "How many, up to and with the running one.")
            .byDefault(10);
    private static final Param LIMIT = Param.integer("limit", "The most rows, at all depths together.")
            .range(1, 1_000)
            .byDefault(200);

    private final LiveSource source;
    private final ApplicationMetrics metrics;
    private final EventStreams streams = new EventStreams(Duration.ofSeconds(1));

    /** Prometheus is given only this server's own calls, as it scrapes each. */
    public LiveApi(LiveSource source, LiveView own, ShutdownHook hook) {
        this.source = source;
        this.metrics = new ApplicationMetrics(own);
        hook.addDisposable(streams::close, ShutdownOrder.INTAKE);
    }

    @Override
    public void mount(RouteRegistry routes) {
        mount(
                routes,
                "/api/v1/live",
                "live",
                "Each resource's last seconds",
                LiveView.RESOURCE_SECONDS,
                source::resources);
        mount(
                routes,
                "/api/v1/live/tree",
                "liveTree",
                "The last seconds of the call tree under each entry point",
                LiveView.TREE_SECONDS,
                source::tree);
        routes.get(
                        "/metrics/applications",
                        Access.VIEWER,
                        "applicationMetrics",
                        "The applications' calls, failures and durations")
                .params(QueryParameters.ANY_DOMAIN)
                .returns("Prometheus's text format.")
                .produces("text/plain")
                .respond(request -> scrape(request.parameters()));
    }

    /** Mounts a view and its stream. */
    private void mount(
            RouteRegistry routes,
            String path,
            String id,
            String summary,
            int maxSeconds,
            Function<LiveQuery, LiveAnswer> view) {
        List<Param> params = List.of(QueryParameters.DOMAIN, TYPE, NAME, SECONDS.range(1, maxSeconds), LIMIT);
        routes.get(path, Access.VIEWER, id, summary)
                .params(params)
                .returns("The busiest first.")
                .answer(LiveSeconds.class, request -> LiveSeconds.of(view.apply(query(request.parameters()))));
        routes.get(path + "/stream", Access.VIEWER, id + "Stream", summary + ", every second")
                .params(params)
                .returns("Server-sent events. The data of each is a whole answer, which replaces the one before.")
                .produces("text/event-stream", LiveSeconds.class)
                .on(HandlerPool.EVENT_LOOP)
                .handle(request -> {
                    LiveQuery query = query(request.parameters());
                    streams.open(
                            request.context(),
                            () -> request.stillAdmitted(Access.VIEWER),
                            () -> LiveSeconds.of(view.apply(query)));
                });
    }

    private Response scrape(QueryParameters parameters) {
        String domain = parameters.take(QueryParameters.ANY_DOMAIN).orElse(null);
        parameters.refuseOthers();
        return Response.of(PrometheusTextFormatWriter.CONTENT_TYPE, metrics.scrape(domain));
    }

    private static LiveQuery query(QueryParameters parameters) {
        LiveQuery query = new LiveQuery(
                parameters.takeDomain(),
                parameters.take(TYPE).orElse(null),
                parameters.take(NAME).orElse(null),
                parameters.takeCount(SECONDS),
                parameters.takeCount(LIMIT));
        parameters.refuseOthers();
        return query;
    }
}
