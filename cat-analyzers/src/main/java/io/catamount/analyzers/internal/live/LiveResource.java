package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.ClusterNode;
import io.catamount.analyzers.node.PastCalls;
import io.catamount.analyzers.node.Resource;
import io.catamount.analyzers.node.StatisticNode;
import io.catamount.analyzers.node.Windows;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One resource's last minute. One thread at a time. */
final class LiveResource {
    private static final int ONLY_PLACE = 0;

    final long key;
    final Resource id;

    /** Null until a call needs them, and always for the overflow resource, whose calls have many names. */
    @Nullable
    CallCounters counters;

    long usedMillis;
    long aggregatedMillis;

    private final SecondCounts counts;

    LiveResource(long key, Resource id) {
        this(key, id, new SecondCounts(LiveView.RESOURCE_SECONDS, 1));
    }

    private LiveResource(long key, Resource id, SecondCounts counts) {
        this.key = key;
        this.id = id;
        this.counts = counts;
    }

    void add(long endMicros, long micros, boolean failed) {
        counts.add(ONLY_PLACE, endMicros, micros, failed);
    }

    void add(long timeMillis, PastCalls calls) {
        counts.add(ONLY_PLACE, timeMillis, calls);
    }

    boolean hasAnySince(long fromMillis) {
        return counts.hasAnySince(ONLY_PLACE, fromMillis);
    }

    long callsSince(long fromMillis) {
        return counts.callsSince(ONLY_PLACE, fromMillis);
    }

    /** For a reader, who needs no counters. */
    LiveResource copy() {
        LiveResource copy = new LiveResource(key, id, counts.copy(1));
        copy.aggregatedMillis = aggregatedMillis;
        return copy;
    }

    /** It notes the node if that rests on aggregates. */
    ClusterNode toNode(long fromMillis, long toMillis, Windows windows, Set<StatisticNode> aggregated) {
        ClusterNode node = new ClusterNode(id, windows);
        counts.addTo(node, ONLY_PLACE, fromMillis, toMillis);
        if (aggregatedMillis >= fromMillis) {
            aggregated.add(node);
        }
        return node;
    }

    /** Keeps named counters from going idle. For others the next call asks the registry again, which may find it room. */
    void renewCounters() {
        if (counters != null && counters.state == CallCounters.State.NAMED) {
            counters.usedMillis = Math.max(counters.usedMillis, usedMillis);
        } else {
            counters = null;
        }
    }
}
