package io.catamount.server.internal.cluster;

import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.ProblemException;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes dead servers from the cluster's state, once what their deaths lost is on record. Safe for any thread. */
public record ServerRetirement(ClusterMembership membership, ClusterOutages outages, Clock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(ServerRetirement.class);

    /** Long enough for somebody to see that a server has died. */
    private static final Duration SHOWN = Duration.ofHours(1);

    /** The leader calls it every second. */
    public void watch() {
        for (ClusterMember dead : membership.lost()) {
            outages.recordCrash(dead);
            if (clock.millis() - dead.beatMillis() >= SHOWN.toMillis()) {
                remove(dead);
            }
        }
    }

    /** For an administrator, who need not wait. */
    public void retire(int node) {
        if (!membership.knows(node)) {
            throw new ProblemException(404, "The cluster has no server " + node + ".");
        }
        if (membership.lost().stream().filter(dead -> dead.node() == node).noneMatch(this::remove)) {
            throw ProblemException.conflict("Server " + node
                    + " was running within the last ten seconds. One that stops cleanly leaves by itself.");
        }
    }

    private boolean remove(ClusterMember dead) {
        outages.recordCrash(dead);
        outages.save();
        boolean removed = membership.remove(dead);
        if (removed) {
            LOG.info(
                    "Server {}, last heard at {}, has been retired",
                    dead.node(),
                    Instant.ofEpochMilli(dead.beatMillis()));
        }
        return removed;
    }
}
