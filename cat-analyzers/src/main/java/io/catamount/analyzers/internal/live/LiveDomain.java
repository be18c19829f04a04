package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.internal.live.NodeBudget.Priority;
import io.catamount.analyzers.node.Resource;
import io.catamount.consumer.report.ReportLimits;

/** One domain's resources, and its call tree. One thread at a time. */
final class LiveDomain {
    static final Resource OVERFLOW = new Resource(ReportLimits.OVERFLOW, ReportLimits.OVERFLOW);

    /** Its gaps and delays, its overflow resource and the smallest tree. */
    private static final int OWN_BYTES = 20_000;

    private static final long IDLE_MILLIS = (LiveView.RESOURCE_SECONDS + 1) * 1_000L;

    final String name;
    final LiveGaps gaps = new LiveGaps();
    final RecentDelays delays = new RecentDelays();
    final LiveResource otherResources = new LiveResource(0, OVERFLOW);
    final ResourceTable resources = new ResourceTable();

    /** Its nodes know nothing from before this. */
    final long sinceMillis;

    CallTree tree = new CallTree();
    long usedMillis;

    private final CallQueue queue = new CallQueue();
    private final DomainCounter counter;
    private final NodeBudget budget;
    private final CounterRegistry registry;
    private long bytes;
    private long refusals;

    LiveDomain(String name, long sinceMillis, NodeBudget budget, CounterRegistry registry, LabelTable labels) {
        counter = new DomainCounter(this, labels);
        this.name = name;
        this.sinceMillis = sinceMillis;
        this.budget = budget;
        this.registry = registry;
        charge(OWN_BYTES);
    }

    /** Takes a single call, to be counted before anything of the domain is read. See {@link DomainCounter#count}. */
    void enqueue(int level, int label, long endMicros, long micros, boolean failed, boolean root, long nowMillis) {
        queue.add(level, label, endMicros, micros, failed, root, nowMillis);
        if (queue.size() >= budget.queuedCalls()) {
            countQueued();
        }
    }

    void countQueued() {
        queue.drainTo(counter);
        queue.shrinkTo(budget.queuedCalls());
    }

    /** For calls that cannot wait in the queue. They come after those that do. */
    DomainCounter counterAt(long nowMillis) {
        countQueued();
        counter.moveTo(nowMillis);
        return counter;
    }

    /** The new resource, or {@link #otherResources} if there is no room for it. */
    LiveResource newResource(long labelKey, Resource id, long nowMillis) {
        if (!tryCharge(NodeBudget.bytesOf(id), Priority.RESOURCE)) {
            return otherResources;
        }
        LiveResource resource = new LiveResource(labelKey, id);
        resource.usedMillis = nowMillis;
        resources.add(resource);
        return resource;
    }

    /** A new place for the resource in the call tree, or {@link CallTree#NONE} if there is no room. */
    int newPath(int parent, LiveResource resource) {
        if (resource == otherResources || !tree.mayHaveChildren(parent) || (tree.isFull() && !growTree())) {
            return CallTree.NONE;
        }
        return tree.add(parent, resource.key, resource.id);
    }

    private boolean growTree() {
        int more = Math.min(tree.capacity() / 4, CallTree.MAX_CAPACITY - tree.capacity());
        if (more == 0 || !tryCharge(more * CallTree.BYTES_PER_PATH, Priority.PATH)) {
            return false;
        }
        tree = tree.copy(tree.capacity() + more);
        return !tree.isFull();
    }

    /** For a call that has a resource of its own. */
    CallCounters countersOf(LiveResource resource, long nowMillis) {
        CallCounters counters = resource.counters;
        if (counters == null || counters.state == CallCounters.State.RETIRED) {
            counters = registry.of(name, resource.id, nowMillis);
            resource.counters = counters;
        }
        return counters;
    }

    /** For a call that is in {@link #otherResources}, as counters have caps of their own. */
    CallCounters countersOf(Resource id, long nowMillis) {
        return registry.of(name, id, nowMillis);
    }

    /** Removes the resources and paths that have had no call for as long as they keep. */
    void evictIdle(long nowMillis) {
        long before = bytes;
        resources.removeIf(resource -> {
            resource.renewCounters();
            boolean idle = nowMillis - resource.usedMillis > IDLE_MILLIS;
            charge(idle ? -NodeBudget.bytesOf(resource.id) : 0);
            return idle;
        });
        // A path holds its resource's text, whose bytes were just released, so idle paths must go too.
        CallTree smaller = tree.withoutIdle(nowMillis - LiveView.TREE_SECONDS * 1_000L, bytes < before);
        charge((long) (smaller.capacity() - tree.capacity()) * CallTree.BYTES_PER_PATH);
        tree = smaller;
    }

    boolean isIdle(long nowMillis) {
        return nowMillis - usedMillis > IDLE_MILLIS;
    }

    long bytes() {
        return bytes;
    }

    /** How often it was denied room since {@link #forgetRefusals}. */
    long refusals() {
        return refusals;
    }

    void forgetRefusals() {
        refusals = 0;
    }

    void discard() {
        countQueued();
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
