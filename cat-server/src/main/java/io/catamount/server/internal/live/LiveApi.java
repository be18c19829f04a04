package io.catamount.server.internal.live;

import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.analyzers.internal.live.LiveQuery;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.GzipEncoder;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
    private final ServiceReports reports;
    private final ApplicationMetrics metrics;
    private final EventStreams streams = new EventStreams(Duration.ofSeconds(1));

    /** Prometheus is given only this server's own calls, as it scrapes each. */
    public LiveApi(LiveSource source, LiveView own, ServiceReports reports, ShutdownHook hook) {
        this.reports = reports;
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
                .params(QueryParameters.SERVICES)
                .returns("Prometheus's text format.")
                .produces("text/plain")
                .handle(this::scrape);
    }

    /** Mounts a view and its stream. */
    private void mount(
            RouteRegistry routes,
            String path,
            String id,
            String summary,
            int maxSeconds,
            Function<LiveQuery, LiveAnswer> view) {
        List<Param> params = Stream.concat(
                        QueryParameters.SERVICE.stream(), Stream.of(TYPE, NAME, SECONDS.range(1, maxSeconds), LIMIT))
                .toList();
        routes.get(path, Access.VIEWER, id, summary)
                .params(params)
                .returns("The busiest first.")
                .answer(
                        LiveSeconds.class,
                        request -> question(request.parameters(), view).get());
        routes.get(path + "/stream", Access.VIEWER, id + "Stream", summary + ", every second")
                .params(params)
                .returns("Server-sent events. The data of each is a whole answer, which replaces the one before.")
                .produces("text/event-stream", LiveSeconds.class)
                .on(HandlerPool.EVENT_LOOP)
                .handle(request -> {
                    Supplier<LiveSeconds> answer = question(request.parameters(), view);
                    streams.open(
                            request.context(),
                            () -> request.stillAdmitted(Access.VIEWER),
                            () -> request.asCaller(answer));
                });
    }

    private void scrape(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        ServiceSelector wanted = parameters.takeServices();
        parameters.refuseOthers();
        GzipEncoder.sendCompressed(PrometheusTextFormatWriter.CONTENT_TYPE, metrics.scrape(wanted), request.context());
    }

    /** The service is chosen anew for each answer, as a stream may be opened before it first reports. */
    private Supplier<LiveSeconds> question(QueryParameters parameters, Function<LiveQuery, LiveAnswer> view) {
        ServiceSelector wanted = parameters.takeService();
        String type = parameters.take(TYPE).orElse(null);
        String name = parameters.take(NAME).orElse(null);
        int seconds = parameters.takeCount(SECONDS);
        int limit = parameters.takeCount(LIMIT);
        parameters.refuseOthers();
        return () -> {
            ServiceScope scope = reports.scopeOf(wanted);
            return LiveSeconds.of(scope, view.apply(new LiveQuery(scope.reportDomain(), type, name, seconds, limit)));
        };
    }
}
