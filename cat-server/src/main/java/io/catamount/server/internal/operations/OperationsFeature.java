package io.catamount.server.internal.operations;

import static io.catamount.server.internal.web.Access.VIEWER;

import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Api;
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
}
