package io.catamount.analyzers.internal.live;

import static io.catamount.analyzers.internal.live.CallTree.NONE;
import static io.catamount.analyzers.internal.live.CallTree.ROOT;

import com.google.protobuf.ByteString;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.live.LiveGaps.Kind;
import io.catamount.analyzers.node.PastCalls;

/**
 * Adds one domain's calls to its resources, counters and call tree. One thread at a time.
 *
 * <p>Calls come in the order that they began. Each has a <i>level</i>, from 0, and lies under the last call of the level before.
 */
final class DomainCounter {
    /** The call tree is not that deep, so deeper calls may all be given this. */
    static final int LAST_LEVEL = LiveView.MAX_DEPTH + 1;

    private static final long MINUTE = 60_000;

    private final LiveDomain domain;
    private final LabelTable labels;

    /** By level, the path that its calls lie under, which is none from where the tree has no room. */
    private final int[] parents = new int[LAST_LEVEL + 2];

    private long now;
    private long oldest;

    // The gaps since the clock last moved, which reach the domain in one step.
    private long withoutPath;
    private long withoutResource;

    DomainCounter(LiveDomain domain, LabelTable labels) {
        this.domain = domain;
        this.labels = labels;
    }

    /** Sets the time at which the calls that follow came. */
    void moveTo(long nowMillis) {
        saveGaps();
        now = nowMillis;
        oldest = (now / 1_000 + 1 - LiveView.RESOURCE_SECONDS) * 1_000;
    }

    void saveGaps() {
        if (withoutPath > 0) {
            domain.gaps.add(Kind.NO_PATH, withoutPath, now);
            domain.gaps.add(Kind.NO_RESOURCE, withoutResource, now);
            withoutPath = 0;
            withoutResource = 0;
        }
    }

    /** Opens a call that is counted elsewhere, for those below it. */
    void open(int level, int label) {
        open(level, labels.get(label));
    }

    /** The same for the entry point that an aggregate, or a later part of a trace, says that its calls ran under. */
    void openEntry(int label) {
        open(0, label);
        parents[1] = parents[1] != NONE ? parents[1] : domain.tree.overflowUnder(ROOT);
    }

    private LiveResource open(int level, LabelTable.Entry label) {
        LiveResource resource = domain.resources.get(label.key);
        if (resource == null) {
            resource = domain.newResource(label.key, label.resource, now);
        }
        resource.usedMillis = now;
        int parent = parents[level];
        int known = parent == NONE ? NONE : domain.tree.find(parent, label.key);
        parents[level + 1] = known != NONE || parent == NONE ? known : domain.newPath(parent, resource);
        return resource;
    }

    /** Counts a single call. The root of a tree also tells how late the domain's trees come. */
    void count(int level, int label, long endMicros, long micros, boolean failed, boolean root) {
        LabelTable.Entry entry = labels.get(label);
        LiveResource resource = open(level, entry);
        countersOf(resource, entry).add(micros, failed);
        if (endMicros < oldest * 1_000) {
            domain.gaps.add(Kind.LATE, 1, now);
            return;
        }
        if (root) {
            domain.delays.add(now - endMicros / 1_000, now);
        }
        resource.add(endMicros, micros, failed);
        int path = pathOf(level, resource, 1);
        if (path != NONE) {
            domain.tree.counts.add(path, endMicros, micros, failed);
        }
    }

    /** Counts a blocked call at its start, or an aggregate at its receipt. */
    void count(int level, int label, PastCalls calls, ByteString histogram, long start, long time, boolean aggregate) {
        LabelTable.Entry entry = labels.get(label);
        LiveResource resource = open(level, entry);
        long count = calls.completed() + calls.blocked();
        countersOf(resource, entry).add(calls, histogram);
        // An aggregate is dated only to the minute, and may have calls up to the end of that.
        if (Math.min(time, start + MINUTE) < oldest) {
            domain.gaps.add(Kind.LATE, count, now);
            return;
        }
        resource.add(time, calls);
        int path = pathOf(level, resource, count);
        if (path != NONE) {
            domain.tree.counts.add(path, time, calls);
        }
        if (aggregate) {
            domain.gaps.add(Kind.AGGREGATED, count, now);
            resource.aggregatedMillis = time;
            if (path != NONE) {
                domain.tree.markAggregated(path, time);
            }
        }
    }

    /** Where the calls just opened are counted. Those with no path of their own are noted as a gap. */
    private int pathOf(int level, LiveResource resource, long calls) {
        if (parents[level + 1] != NONE) {
            return parents[level + 1];
        }
        withoutPath = ReportMath.add(withoutPath, calls);
        withoutResource = ReportMath.add(withoutResource, resource == domain.otherResources ? calls : 0);
        return parents[level] == NONE ? NONE : domain.tree.overflowUnder(parents[level]);
    }

    @SuppressWarnings("ReferenceEquality") // A domain has one name, and an equal one is only looked up again.
    private CallCounters countersOf(LiveResource resource, LabelTable.Entry label) {
        if (resource != domain.otherResources) {
            return domain.countersOf(resource, now);
        }
        CallCounters counters = label.counters;
        if (counters == null
                || label.countersDomain != domain.name
                || label.countersMillis != domain.usedMillis
                || counters.state == CallCounters.State.RETIRED) {
            counters = domain.countersOf(label.resource, now);
            label.counters = counters;
            label.countersDomain = domain.name;
            label.countersMillis = domain.usedMillis;
        }
        return counters;
    }
}
