package io.catamount.server.internal.operations;

import static io.catamount.server.internal.web.Access.VIEWER;

import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.document.StaleDocumentException;
import java.util.List;
import java.util.function.Supplier;

/** What an operator asks of the server: its state, health, metrics and backup. It also maps the store's failures for all routes. */
public final class OperationsFeature implements Api {
    /** What differs between a single server and a cluster. */
    public interface StateSource {
        /** The state of this server alone. It does not block. */
        ServerState ownState();

        /** The state with the tree counts and problems of all servers. */
        ServerState wholeState();

        OutageHistory outages();

        /** Returns whether all that had been counted is now in the store. */
        boolean checkpoint();

        /** Removes a dead server from a cluster's state. */
        default void retire(int node) {
            throw new ProblemException(404, "This server is in no cluster.");
        }
    }

    private final StateSource source;
    private final PortableStore store;
    private final Supplier<StateAnswer> state;

    public OperationsFeature(
            StateSource source, PortableStore store, List<PluginJar> plugins, String version, Clock clock) {
        this.source = source;
        this.store = store;
        long startedMillis = clock.millis();
        state = () -> StateAnswer.of(
                source.wholeState(),
                version,
                startedMillis,
                plugins,
                source.outages().all());
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/state", VIEWER, "state", "The server's tree counts and health")
                .returns("The state at this moment.")
                .on(HandlerPool.STATES)
                .answer(StateAnswer.class, request -> state.get());
        routes.delete("/api/v1/servers/:node", Access.ADMIN, "retireServer", "Retires a dead server of a cluster")
                .describe(
                        "A server that has been silent for an hour is retired by itself. The answer is a 409 for one that is running.")
                .returns("The state no longer shows it.")
                .run(this::retire);
        new HealthApi(source::ownState).mount(routes);
        new BackupApi(store, source::checkpoint).mount(routes);
        routes.mapException(
                StaleDocumentException.class,
                (e, request) -> ProblemException.conflict(String.valueOf(e.getMessage())));
        routes.mapException(
                StoreException.class,
                (e, request) -> new ProblemException(
                        503, Caveat.Reason.STORE_DOWN.label(), request + " needs the store, and " + e.getMessage()));
    }

    private void retire(ApiRequest request) {
        String node = request.context().pathParam("node");
        if (!node.matches("\\d{1,4}")) {
            throw new ProblemException(404, "A server is named by its server-node, a number.");
        }
        source.retire(Integer.parseInt(node));
        request.audit("server.retire", node, "");
    }
}
