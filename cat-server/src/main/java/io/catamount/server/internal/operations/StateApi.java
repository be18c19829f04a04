package io.catamount.server.internal.operations;

import static io.catamount.server.internal.web.Access.OPEN;
import static io.catamount.server.internal.web.Access.VIEWER;

import io.catamount.common.block.RefusalReason;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.WorkerPool;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** {@code /api/v1/state}, {@code /healthz}, {@code /readyz} and {@code /metrics}. */
public final class StateApi implements Api {
    private static final int OUTAGES_SHOWN = 20;

    private final Supplier<ServerState> state;
    private final Supplier<ServerState> whole;
    private final MetricsManager metrics;
    private final OutageHistory outages;
    private final List<PluginJar> plugins;
    private final String version;
    private final long startedMillis;

    public StateApi(
            Supplier<ServerState> state,
            Supplier<ServerState> whole,
            MetricsManager metrics,
            OutageHistory outages,
            List<PluginJar> plugins,
            String version,
            long startedMillis) {
        this.state = state;
        this.whole = whole;
        this.metrics = metrics;
        this.outages = outages;
        this.plugins = plugins;
        this.version = version;
        this.startedMillis = startedMillis;
    }

    @Override
    public void mount(RouteRegistry routes) {
        // These only read counters, so they answer even while every worker is busy.
        routes.get("/healthz", OPEN, "", "")
                .undocumented()
                .on(WorkerPool.EVENT_LOOP)
                .withoutTls()
                .respond(request -> liveness());
        routes.get("/readyz", OPEN, "", "")
                .undocumented()
                .on(WorkerPool.EVENT_LOOP)
                .withoutTls()
                .respond(request -> readiness(request.parameters()));
        routes.get("/metrics", VIEWER, "", "")
                .undocumented()
                .on(WorkerPool.EVENT_LOOP)
                .handle(request -> sendMetrics(request.request().response()));
        routes.get("/api/v1/state", VIEWER, "", "")
                .undocumented()
                .on(WorkerPool.STATES)
                .respond(request -> state());
    }

    public Json liveness() {
        refuseIf(obstacle -> obstacle.reason().equals(ServerState.THREAD_STOPPED));
        return new Json().with("status", "ok");
    }

    /** A store is down for every server at once, so a load balancer in front of intake asks with it excluded. */
    public Json readiness(QueryParameters parameters) {
        String excluded = parameters.takeChoice("exclude", ServerState.STORE).orElse("");
        refuseIf(obstacle -> !obstacle.reason().equals(excluded));
        return new Json().with("status", "ready");
    }

    /** These routes take no credentials, so they give the kind of trouble and none of its paths. */
    private void refuseIf(Predicate<ServerState.Obstacle> counts) {
        state.get().obstacles().stream().filter(counts).findFirst().ifPresent(obstacle -> {
            throw new ProblemException(503, obstacle.reason(), obstacle.inBrief());
        });
    }

    public void sendMetrics(HttpServerResponse response) {
        try {
            response.putHeader("Content-Type", MetricsManager.CONTENT_TYPE)
                    .end(Buffer.buffer(metrics.scrape(state.get())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Json state() {
        ServerState now = whole.get();
        EngineState engine = now.engine();
        EngineState.TreeCounts books = engine.trees();
        Json byReason = new Json();
        long timeErrors = 0;
        for (RefusalReason reason : RefusalReason.values()) {
            long count = books.refusedByReason().getOrDefault(reason, 0L);
            byReason.with(reason.label(), count);
            timeErrors += reason.isTimeError() ? count : 0;
        }
        List<OutageHistory.Outage> all = outages.all();
        return new Json()
                .with("version", version)
                .with("started", startedMillis)
                .with("ready", now.obstacles().isEmpty())
                .with("problems", now.problems())
                .with("pushingBack", engine.pushingBack())
                .with(
                        "trees",
                        new Json()
                                .with("received", books.received())
                                .with("counted", books.counted())
                                .with("duplicates", books.duplicates())
                                .with("refused", books.refused())
                                .with("pending", books.pending()))
                .with("refusedByReason", byReason)
                .with("networkTimeError", timeErrors)
                .with(
                        "recentRefusals",
                        engine.recentRefusals().stream().map(StateApi::describe).toList())
                .with(
                        "analyzers",
                        engine.analyzers().stream().map(StateApi::describe).toList())
                .with("plugins", plugins.stream().map(StateApi::describe).toList())
                .with("openPeriods", engine.openPeriods())
                .with("connections", now.connections())
                .with("disk", disk(now.disk()))
                .with("store", now.store())
                .with("cluster", now.cluster())
                .with(
                        "outages",
                        all.stream()
                                .skip(Math.max(0, all.size() - OUTAGES_SHOWN))
                                .map(outage -> new Json()
                                        .with("kind", outage.kind().label)
                                        .with("from", outage.fromMillis())
                                        .with("to", outage.toMillis()))
                                .toList());
    }

    private static Json disk(ServerState.Disk state) {
        OptionalLong expiredBefore = state.tracesExpiredBeforeMillis();
        return new Json()
                .with("traceBytes", state.logBytes())
                .with("reportBytes", state.storeBytes())
                .with("capBytes", state.capBytes())
                .with("failedWrites", state.failedWrites())
                .with("tracesExpiredBefore", expiredBefore.isPresent() ? expiredBefore.getAsLong() : null);
    }

    private static Json describe(EngineState.RecentRefusal refusal) {
        return new Json()
                .with("reason", refusal.reason().label())
                .with("domain", refusal.domain())
                .with("host", refusal.host())
                .with("count", refusal.count())
                .with("last", refusal.lastMillis())
                .with("example", refusal.example());
    }

    private static Json describe(PluginJar jar) {
        return new Json()
                .with("jar", jar.file())
                .with("analyzers", jar.analyzers())
                .with("senders", jar.senders())
                .with("problem", jar.problem());
    }

    private static Json describe(EngineState.Analyzer analyzer) {
        return new Json()
                .with("name", analyzer.name())
                .with("plugin", analyzer.plugin())
                .with("lagTrees", analyzer.lagTrees())
                .with("setAsideTrees", analyzer.setAsideTrees())
                .with("problem", analyzer.problem());
    }
}
