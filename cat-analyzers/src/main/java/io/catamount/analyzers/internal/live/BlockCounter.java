package io.catamount.analyzers.internal.live;

import static io.catamount.analyzers.internal.live.CallTree.NONE;
import static io.catamount.analyzers.internal.live.CallTree.ROOT;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.live.LiveGaps.Kind;
import io.catamount.analyzers.node.PastCalls;
import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.names.NameRules;
import org.jspecify.annotations.Nullable;

/** Counts the transactions of one block, in the order that they lie. */
final class BlockCounter {
    private static final long MINUTE = 60_000;
    private static final Aggregate ONE_CALL = Aggregate.newBuilder().setCount(1).build();

    // A client's absurd figures are cut to these, so that sums do not wrap.
    private static final long MAX_CALLS = 1L << 40;
    private static final long MAX_MICROS = 1L << 42;

    /**
     * The times that a block is judged by, all on the nodes' clock.
     *
     * @param aheadMillis what to add to a time on the wall
     */
    record Times(long nowMillis, long receivedMillis, long aheadMillis) {}

    private final Trees trees;
    private final Spans spans;
    private final Calls calls;
    private final NameRules rules;
    private final FoldedLabels labels;
    private final NodeKeys keys;
    private final long[] labelKeys;

    // By label, for resources that have no buffer: the counters last found, and the domain that they are of.
    private final @Nullable CallCounters[] labelCounters;
    private final @Nullable LiveDomain[] labelDomains;

    private final long now;
    private final long received;
    private final long ahead;
    private final long oldest;

    /** The open calls: where each ends, and its path, which is none from where the tree has no room. */
    private final int[] ends = new int[LiveView.MAX_DEPTH + 2];

    private final int[] paths = new int[LiveView.MAX_DEPTH + 2];

    private int root;

    // The gaps of the tree in hand, which reach its domain in one step.
    private long withoutPath;
    private long withoutResource;

    BlockCounter(Block block, NameRules rules, NodeKeys keys, Times times) {
        this.rules = rules;
        this.keys = keys;
        trees = block.trees();
        spans = block.spans();
        calls = new Calls(block);
        labels = rules.labelsOf(block);
        labelKeys = new long[spans.labelCount()];
        labelCounters = new CallCounters[labelKeys.length];
        labelDomains = new LiveDomain[labelKeys.length];
        now = times.nowMillis;
        received = times.receivedMillis;
        ahead = times.aheadMillis;
        oldest = (now / 1_000 + 1 - LiveView.RESOURCE_SECONDS) * 1_000;
    }

    void countInto(LiveDomains domains) {
        @Nullable LiveDomain[] byOrigin = new LiveDomain[trees.originCount()];
        for (int place = 0; place < trees.count(); place++) {
            int tree = spans.treeAt(place);
            int origin = trees.originNumber(tree);
            LiveDomain domain = byOrigin[origin];
            if (domain == null) {
                domain = domains.admit(trees.originByNumber(origin).domain(), now);
                byOrigin[origin] = domain;
            }
            withoutPath = 0;
            withoutResource = 0;
            walk(domain, tree);
            if (withoutPath > 0) {
                domain.gaps.add(Kind.NO_PATH, withoutPath, now);
                domain.gaps.add(Kind.NO_RESOURCE, withoutResource, now);
            }
        }
    }

    private void walk(LiveDomain domain, int tree) {
        calls.moveTo(tree);
        root = spans.root(tree);
        int end = spans.endOfTree(tree);
        int depth = 0;
        ends[0] = end;
        paths[0] = underEntry(domain, ROOT, spans.detail(root));
        for (int span = root; span < end; span++) {
            if (!spans.is(span, SpanKind.TRANSACTION)) {
                continue;
            }
            while (span >= ends[depth]) {
                depth--;
            }
            int path = visit(domain, paths[depth], span);
            if (paths[depth] != NONE) {
                ends[++depth] = spans.end(span);
                paths[depth] = path;
            }
        }
    }

    /** Counts the transaction, and returns its own path if it has one. */
    private int visit(LiveDomain domain, int above, int span) {
        SpanDetail detail = spans.detail(span);
        int parent = underEntry(domain, above, detail);
        long key = keyOf(span);
        SecondBuffer resource = domain.resources.get(key);
        if (resource == null) {
            resource = domain.newResource(key, labels.of(span), now);
        }
        resource.usedMillis = now;
        int own = parent == NONE ? NONE : pathOf(domain, parent, key, resource);
        if (calls.isProvisional(span)) {
            return own;
        }
        int path = own == NONE && parent != NONE ? domain.tree.overflowUnder(parent) : own;
        CallCounters counters = resource != domain.otherResources
                ? domain.countersOf(resource, now)
                : countersWithoutBuffer(domain, span);
        boolean blocked = detail != null && detail.getBlocked();
        Aggregate aggregate = detail == null || !blocked
                ? calls.aggregate(span)
                : detail.hasAggregate() ? detail.getAggregate() : null;
        if (calls.weight() != 1 && aggregate == null) {
            aggregate = withThoseLeftOut(span);
        }
        long shown = aggregate == null && !blocked
                ? countCall(domain, resource, path, counters, span)
                : countOther(domain, resource, path, counters, span, aggregate, blocked);
        if (own == NONE) {
            withoutPath = ReportMath.add(withoutPath, shown);
            withoutResource = ReportMath.add(withoutResource, resource == domain.otherResources ? shown : 0);
        }
        return own;
    }

    private CallCounters countersWithoutBuffer(LiveDomain domain, int span) {
        int number = spans.labelNumber(span);
        CallCounters counters = labelCounters[number];
        if (counters == null || labelDomains[number] != domain || counters.state == CallCounters.State.RETIRED) {
            counters = domain.countersOf(labels.of(span), now);
            labelCounters[number] = counters;
            labelDomains[number] = domain;
        }
        return counters;
    }

    private Aggregate withThoseLeftOut(int span) {
        long micros = calls.durationMicros(span);
        return Aggregate.newBuilder()
                .setCount(calls.weight())
                .setFailures(spans.failed(span) ? calls.weight() : 0)
                .setSumMicros(ReportMath.times(micros, calls.weight()))
                .setMinMicros(micros)
                .build();
    }

    private static int pathOf(LiveDomain domain, int parent, long key, SecondBuffer resource) {
        int known = domain.tree.find(parent, key);
        return known != NONE ? known : domain.newPath(parent, resource);
    }

    /** An aggregate, or a later part of a trace, names the entry point that its calls ran under. */
    private int underEntry(LiveDomain domain, int parent, @Nullable SpanDetail detail) {
        if (detail == null
                || parent != ROOT
                || !(detail.containsTags(Tags.ENTRY_TYPE) || detail.containsTags(Tags.ENTRY_NAME))) {
            return parent;
        }
        String type = detail.getTagsOrDefault(Tags.ENTRY_TYPE, "");
        Label label = new Label(type, rules.fold(type, detail.getTagsOrDefault(Tags.ENTRY_NAME, "")));
        long key = keys.of(label);
        SecondBuffer known = domain.resources.get(key);
        SecondBuffer resource = known != null ? known : domain.newResource(key, label, now);
        resource.usedMillis = now;
        int entry = pathOf(domain, ROOT, key, resource);
        return entry != NONE ? entry : domain.tree.overflowUnder(ROOT);
    }

    /** Returns how many calls the live view will show: none if it is late. */
    private long countCall(LiveDomain domain, SecondBuffer resource, int path, CallCounters counters, int span) {
        long micros = Math.min(calls.durationMicros(span), MAX_MICROS);
        boolean failed = spans.failed(span);
        counters.add(micros, failed);
        long endMicros = Math.min(startOf(span) * 1_000 + micros, received * 1_000);
        if (endMicros < oldest * 1_000) {
            domain.gaps.add(Kind.LATE, 1, now);
            return 0;
        }
        if (span == root) {
            domain.delays.add(now - endMicros / 1_000, now);
        }
        resource.add(endMicros, micros, failed, now);
        if (path != NONE) {
            domain.tree.counts.add(path, endMicros, micros, failed);
        }
        return 1;
    }

    /** The same for an aggregate, a blocked call, or an aggregate of blocked calls. */
    private long countOther(
            LiveDomain domain,
            SecondBuffer resource,
            int path,
            CallCounters counters,
            int span,
            @Nullable Aggregate aggregate,
            boolean blocked) {
        Aggregate sent = aggregate != null ? aggregate : ONE_CALL;
        long count = clamp(sent.getCount(), MAX_CALLS);
        if (count == 0) {
            return 0;
        }
        long micros = clamp(sent.getSumMicros(), 64 * MAX_MICROS);
        PastCalls past = blocked
                ? new PastCalls(0, 0, count, 0, 0, 0)
                : new PastCalls(count, clamp(sent.getFailures(), count), 0, micros, sent.getMinMicros(), micros);
        counters.add(past, sent.getHistogram());
        long time = aggregate == null ? startOf(span) : received;
        // An aggregate is dated only to the minute, and may have calls up to the end of that.
        if (Math.min(time, startOf(span) + MINUTE) < oldest) {
            domain.gaps.add(Kind.LATE, count, now);
            return 0;
        }
        resource.node.addPast(time, now, past);
        if (path != NONE) {
            domain.tree.counts.add(path, time, past);
        }
        if (aggregate != null) {
            domain.gaps.add(Kind.AGGREGATED, count, now);
            resource.aggregatedMillis = time;
            if (path != NONE) {
                domain.tree.markAggregated(path, time);
            }
        }
        return count;
    }

    private long startOf(int span) {
        return Math.max(0, Math.min(spans.startMillis(span), received - ahead)) + ahead;
    }

    private long keyOf(int span) {
        int number = spans.labelNumber(span);
        if (labelKeys[number] == 0) {
            labelKeys[number] = keys.of(labels.of(span));
        }
        return labelKeys[number];
    }

    private static long clamp(long unsigned, long max) {
        return unsigned < 0 ? max : Math.min(unsigned, max);
    }
}
