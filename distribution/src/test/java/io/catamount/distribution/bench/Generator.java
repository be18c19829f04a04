package io.catamount.distribution.bench;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A source of load, for a port on loopback. */
interface Generator {
    /** As the API names them, less the unit. */
    List<String> PERCENTILES = List.of("p50", "p95", "p99", "p999", "p9999");

    /** What was sent, with the exact percentiles of one domain's URL calls in milliseconds. */
    record Sent(long trees, String domain, Map<String, Double> urlPercentiles) {}

    /** Returns when the time is up or all the trees are sent. A rate of 0 is unlimited. */
    Sent send(int port, long treesPerSecond, int seconds, long maxTrees) throws IOException;
}
