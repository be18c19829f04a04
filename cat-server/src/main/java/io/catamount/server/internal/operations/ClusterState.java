package io.catamount.server.internal.operations;

import java.util.List;

/** The servers of a cluster, as the one with this node number sees them. */
public record ClusterState(int node, int partitions, List<Server> servers) {
    /** Its state is {@code up}, {@code draining} or {@code unreachable}. */
    public record Server(
            int node, String url, String state, boolean leader, List<Integer> partitions, int connections) {}
}
