package io.catamount.client.internal.report;

import io.catamount.client.internal.safety.ClientLog;
import io.catamount.client.internal.settings.ServerAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The servers that the client may send to: the configured ones, and then those that a server pushed. Immutable. */
final class FailoverList {
    private static final int MAX_PUSHED_SERVERS = 32;

    private final List<ServerAddress> servers;

    FailoverList(List<ServerAddress> configured, List<String> pushed, ClientLog log) {
        Set<ServerAddress> all = new LinkedHashSet<>(configured);
        for (String server : pushed.subList(0, Math.min(pushed.size(), MAX_PUSHED_SERVERS))) {
            try {
                all.add(ServerAddress.parse(server));
            } catch (IllegalArgumentException e) {
                log.failed("reading the servers that the server named", e);
            }
        }
        servers = new ArrayList<>(all);
    }

    /** Random, so that the clients of one server of a cluster do not all move to the same other. */
    ServerAddress anyBut(ServerAddress server) {
        List<ServerAddress> others = new ArrayList<>(servers);
        others.remove(server);
        return others.isEmpty()
                ? server
                : others.get(ThreadLocalRandom.current().nextInt(others.size()));
    }

    /** The first, if a push has taken this server off the list. */
    ServerAddress after(ServerAddress server) {
        return servers.get((servers.indexOf(server) + 1) % servers.size());
    }
}
