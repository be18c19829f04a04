package io.catamount.server.internal.operations;

import io.catamount.common.internal.input.Doc;
import java.util.List;

/** The servers of a cluster, as one of them sees them. */
public record ClusterState(@Doc("The server that answers.") int node, int partitions, List<Server> servers) {
    @Doc(name = "ClusterServer")
    public record Server(
            int node,
            String url,

            @Doc(schema = "enum: [up, draining, unreachable]")
            String state,

            @Doc("Whether it evaluates the alert rules.") boolean leader,
            List<Integer> partitions,
            int connections) {}
}
