package io.catamount.server.internal.cluster;

import java.util.List;

/**
 * What a running server says of itself in the store.
 *
 * @param incarnation new at each start
 * @param directory the id of its data directory
 * @param clientAddresses each as {@code host:port}
 * @param certificate the SHA-256 of the one that its URL presents and of any that it is about to, or empty
 * @param log what it counts from, in words; empty until it knows
 * @param beats rises every second while it runs
 * @param hasCatClients whether its death would lose trees that nobody sends again
 * @param stalledSinceMillis when the oldest block came that Kafka will not take from it, or 0
 * @param protocol what the servers of one cluster must agree on; 0 for a server of 0.1.0
 */
public record ClusterMember(
        int node,
        long incarnation,
        String directory,
        List<String> clientAddresses,
        String url,
        String certificate,
        String log,
        long beats,
        long beatMillis,
        boolean draining,
        boolean hasCatClients,
        long stalledSinceMillis,
        int protocol) {
    /** Raise it when a release cannot run beside the one before. */
    public static final int PROTOCOL = 1;

    /** The server's client id in the consumer group. */
    public String clientId() {
        return "catamount-" + node + "-" + Long.toHexString(incarnation);
    }

    ClusterMember presenting(String certificates) {
        return new ClusterMember(
                node,
                incarnation,
                directory,
                clientAddresses,
                url,
                certificates,
                log,
                beats,
                beatMillis,
                draining,
                hasCatClients,
                stalledSinceMillis,
                protocol);
    }

    ClusterMember countingFrom(String itsLog) {
        return new ClusterMember(
                node,
                incarnation,
                directory,
                clientAddresses,
                url,
                certificate,
                itsLog,
                beats,
                beatMillis,
                draining,
                hasCatClients,
                stalledSinceMillis,
                protocol);
    }

    ClusterMember beaten(long nowMillis, boolean isDraining, boolean catClients, long stalledSince) {
        return new ClusterMember(
                node,
                incarnation,
                directory,
                clientAddresses,
                url,
                certificate,
                log,
                beats + 1,
                nowMillis,
                isDraining,
                catClients,
                stalledSince,
                protocol);
    }
}
