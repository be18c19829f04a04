package io.catamount.analyzers.live;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.live.NodeBudget.Priority;
import io.catamount.analyzers.node.ClusterNode;
import io.catamount.analyzers.node.DefaultNode;
import io.catamount.analyzers.node.EntranceNode;
import io.catamount.analyzers.node.Resource;
import io.catamount.analyzers.node.Windows;
import io.catamount.common.block.Label;
import io.catamount.common.internal.Keys;
import io.catamount.common.window.WindowClock;
import io.catamount.consumer.report.ReportLimits;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One domain's nodes: a {@link ClusterNode} for each resource, and the call tree. One thread at a time. */
final class LiveDomain {
    static final Resource OVERFLOW = new Resource(ReportLimits.OVERFLOW, ReportLimits.OVERFLOW);

    /** Its incidents and the nodes that it always has. */
    private static final int OWN_BYTES = 16_000;

    private static final long IDLE_MILLIS = (LiveView.RESOURCE_SECONDS + 1) * 1_000L;

    final String name;
    final Incidents incidents = new Incidents();
    final Tally root;
    final Tally otherResources;
    final TallyTable resources = new TallyTable();

    /** Its nodes know nothing from before this. */
    final long sinceMillis;

    private final TallyTable paths = new TallyTable();
    private final Windows resourceWindows;
    private final Windows pathWindows;
    private final NodeBudget budget;
    private final CounterRegistry registry;
    private long bytes;
    private long refusals;

    LiveDomain(String name, long sinceMillis, WindowClock clock, NodeBudget budget, CounterRegistry registry) {
        this.name = name;
        this.sinceMillis = sinceMillis;
        this.budget = budget;
        this.registry = registry;
        resourceWindows = new Windows(clock, 1, LiveView.RESOURCE_SECONDS);
        pathWindows = new Windows(clock, 1, LiveView.TREE_SECONDS);
        root = new Tally(1, new EntranceNode(new Resource("", name), pathWindows), null);
        otherResources = new Tally(0, new ClusterNode(OVERFLOW, resourceWindows), null);
        charge(OWN_BYTES);
    }

    static Resource resourceOf(Label label) {
        return new Resource(Keys.shorten(label.type()), Keys.shorten(label.name()));
    }

    @Nullable
    Tally knownPath(Tally parent, long labelKey) {
        return paths.get(NodeKeys.join(parent.key, labelKey));
    }

    /** The resource's tally, which is {@link #otherResources} if there is no room for it. */
    Tally resource(long labelKey, Label label, long nowMillis) {
        Tally known = resources.get(labelKey);
        if (known != null) {
            return known;
        }
        Resource id = resourceOf(label);
        int cost = NodeBudget.bytesOf(resourceWindows) + NodeBudget.bytesOf(id);
        if (!tryCharge(cost, Priority.RESOURCE)) {
            return otherResources;
        }
        Tally tally = new Tally(labelKey, new ClusterNode(id, resourceWindows), registry.of(name, id, nowMillis));
        tally.bytes = cost;
        tally.usedMillis = nowMillis;
        resources.add(tally);
        return tally;
    }

    /** A new place for the resource in the call tree, or null if there is no room. */
    @Nullable
    Tally newPath(Tally parent, Tally resource) {
        if (resource == otherResources
                || parent.depth >= LiveView.MAX_DEPTH
                || !tryCharge(NodeBudget.bytesOf(pathWindows), Priority.PATH)) {
            return null;
        }
        ClusterNode cluster = (ClusterNode) resource.node;
        DefaultNode node = new DefaultNode(cluster.getId(), cluster, pathWindows);
        Tally tally = attach(parent, new Tally(NodeKeys.join(parent.key, resource.key), node, resource.counters));
        tally.resource = resource;
        return tally;
    }

    /** The node for the parent's children that have none. If even that has no room, there is one at the top. */
    Tally overflowUnder(Tally parent) {
        Tally known = parent.overflow;
        if (known != null) {
            return known;
        }
        int cost = NodeBudget.bytesOf(pathWindows);
        if (parent != root && !budget.allows(bytes, cost, Priority.OVERFLOW)) {
            return overflowUnder(root);
        }
        charge(cost);
        Tally tally = new Tally(NodeKeys.join(parent.key, 0), new DefaultNode(OVERFLOW, null, pathWindows), null);
        parent.overflow = tally;
        return attach(parent, tally);
    }

    private Tally attach(Tally parent, Tally child) {
        ((DefaultNode) parent.node).addChild((DefaultNode) child.node);
        child.parent = parent;
        child.depth = parent.depth + 1;
        child.bytes = NodeBudget.bytesOf(pathWindows);
        paths.add(child);
        return child;
    }

    CallCounters countersOf(Tally resource, Label label, long nowMillis) {
        CallCounters own = resource.counters;
        return own != null ? own : registry.of(name, resourceOf(label), nowMillis);
    }

    void forEachTally(Consumer<Tally> action) {
        paths.forEach(action);
        resources.forEach(action);
        action.accept(otherResources);
    }

    /** Removes the nodes that have had no call for a minute. A node was never used later than the one above it. */
    void evictIdle(long nowMillis) {
        paths.removeIf(path -> {
            Tally resource = path.resource;
            if (resource != null) {
                resource.usedMillis = Math.max(resource.usedMillis, path.usedMillis);
            }
            if (!release(path, nowMillis)) {
                return false;
            }
            Tally parent = requireNonNull(path.parent);
            ((DefaultNode) parent.node).removeChild((DefaultNode) path.node);
            parent.overflow = parent.overflow == path ? null : parent.overflow;
            return true;
        });
        resources.removeIf(resource -> {
            requireNonNull(resource.counters).usedMillis = nowMillis;
            return release(resource, nowMillis);
        });
    }

    private boolean release(Tally tally, long nowMillis) {
        boolean idle = nowMillis - tally.usedMillis > IDLE_MILLIS;
        if (idle) {
            charge(-tally.bytes);
        }
        return idle;
    }

    boolean isIdle(long nowMillis) {
        return nowMillis - root.usedMillis > IDLE_MILLIS;
    }

    long bytes() {
        return bytes;
    }

    /** How often it was denied a node since {@link #forgetRefusals}. */
    long refusals() {
        return refusals;
    }

    void forgetRefusals() {
        refusals = 0;
    }

    void discard() {
        charge(-bytes);
    }

    private boolean tryCharge(int cost, Priority priority) {
        if (!budget.allows(bytes, cost, priority)) {
            refusals++;
            return false;
        }
        charge(cost);
        return true;
    }

    private void charge(long cost) {
        bytes += cost;
        budget.charge(cost);
    }
}
