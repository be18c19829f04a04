package io.catamount.analyzers.node;

import io.catamount.common.window.MetricEvent;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A resource at one place in a call tree. All that is written to it also goes to its {@link ClusterNode}. */
public sealed class DefaultNode extends StatisticNode permits EntranceNode {
    private final Resource id;
    private final @Nullable ClusterNode cluster;

    /** Null for a leaf, which most nodes are. */
    private volatile @Nullable Set<DefaultNode> children;

    public DefaultNode(Resource id, @Nullable ClusterNode cluster, Windows windows) {
        super(windows);
        this.id = id;
        this.cluster = cluster;
    }

    public Resource getId() {
        return id;
    }

    public @Nullable ClusterNode getClusterNode() {
        return cluster;
    }

    public synchronized void addChild(DefaultNode child) {
        Set<DefaultNode> known = children;
        if (known == null) {
            known = ConcurrentHashMap.newKeySet(2);
            children = known;
        }
        known.add(child);
    }

    public synchronized void removeChild(DefaultNode child) {
        Set<DefaultNode> known = children;
        if (known != null && known.remove(child) && known.isEmpty()) {
            children = null;
        }
    }

    public synchronized void removeChildList() {
        children = null;
    }

    /** In no order. It can be walked while children come and go. */
    public Set<DefaultNode> getChildList() {
        Set<DefaultNode> known = children;
        return known == null ? Set.of() : Collections.unmodifiableSet(known);
    }

    @Override
    void add(MetricEvent event, int count) {
        super.add(event, count);
        if (cluster != null) {
            cluster.add(event, count);
        }
    }

    @Override
    public void addRtMicrosAndSuccess(long rtMicros, int count) {
        super.addRtMicrosAndSuccess(rtMicros, count);
        if (cluster != null) {
            cluster.addRtMicrosAndSuccess(rtMicros, count);
        }
    }

    @Override
    public void addPast(long timeMillis, long nowMillis, PastCalls calls) {
        super.addPast(timeMillis, nowMillis, calls);
        if (cluster != null) {
            cluster.addPast(timeMillis, nowMillis, calls);
        }
    }

    @Override
    public void addWaitingRequest(long futureMillis, int count) {
        super.addWaitingRequest(futureMillis, count);
        if (cluster != null) {
            cluster.addWaitingRequest(futureMillis, count);
        }
    }

    @Override
    public void increaseThreadNum() {
        super.increaseThreadNum();
        if (cluster != null) {
            cluster.increaseThreadNum();
        }
    }

    @Override
    public void decreaseThreadNum() {
        super.decreaseThreadNum();
        if (cluster != null) {
            cluster.decreaseThreadNum();
        }
    }
}
