package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.server.internal.operations.ServerState;
import java.util.Map;
import java.util.function.Supplier;

/** The figures that rules with the source {@code server} watch. Counts are of the time since the last call. For one thread. */
final class ServerFigures implements Supplier<Map<String, Double>> {
    private final Supplier<ServerState> state;
    private final SenderRegistry senders;
    private ServerState last;

    ServerFigures(Supplier<ServerState> state, SenderRegistry senders) {
        this.state = state;
        this.senders = senders;
        last = state.get();
    }

    @Override
    public Map<String, Double> get() {
        ServerState before = last;
        ServerState now = state.get();
        last = now;
        return Map.of(
                "lagTrees",
                (double) now.engine().trees().pending(),
                "refusedTrees",
                (double) (now.engine().trees().refused()
                        - before.engine().trees().refused()),
                "failedWrites",
                (double) (now.disk().failedWrites() - before.disk().failedWrites()),
                "diskShare",
                (double) (now.disk().logBytes() + now.disk().storeBytes())
                        / (double) now.disk().capBytes(),
                "diskFreeMb",
                (double) (now.disk().freeBytes() >> 20),
                "failingSenders",
                (double) senders.failing().size(),
                "problems",
                (double) now.problems().size());
    }
}
