package io.catamount.server.internal.cluster;

import java.util.List;

/**
 * What a running server says of itself in the store.
 *
 * @param incarnation new at each start
 * @param directory the id of its data directory
 * @param clientAddresses each as {@code host:port}
 * @param certificate the SHA-256 of the one that its URL presents, or empty
 * @param log what it counts from, in words; empty until it knows
 * @param beats rises every second while it runs
 * @param hasCatClients whether its death would lose trees that nobody sends again
 */
public record Member(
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
        boolean hasCatClients) {
    /** Its name in the consumer group. */
    public String clientId() {
        return "catamount-" + node + "-" + Long.toHexString(incarnation);
    }

    Member countingFrom(String itsLog) {
        return new Member(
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
                hasCatClients);
    }

    Member beaten(long nowMillis, boolean isDraining, boolean catClients) {
        return new Member(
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
                catClients);
    }
}
