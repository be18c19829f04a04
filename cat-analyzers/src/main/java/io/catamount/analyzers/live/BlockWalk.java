package io.catamount.analyzers.live;

import io.catamount.analyzers.live.Incidents.Kind;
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
final class BlockWalk {
    private static final long MINUTE = 60_000;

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
    private final long now;
    private final long received;
    private final long ahead;
    private final long oldest;

    /** The open calls: where each ends, and its node, which is null from where the tree has no room. */
    private final int[] ends = new int[LiveView.MAX_DEPTH + 2];

    private final @Nullable Tally[] parents = new Tally[LiveView.MAX_DEPTH + 2];

    BlockWalk(Block block, NameRules rules, NodeKeys keys, Times times) {
        this.rules = rules;
        this.keys = keys;
        trees = block.trees();
        spans = block.spans();
        calls = new Calls(block);
        labels = rules.labelsOf(block);
        labelKeys = new long[spans.labelCount()];
        now = times.nowMillis;
        received = times.receivedMillis;
        ahead = times.aheadMillis;
        oldest = (now / 1_000 + 1 - LiveView.RESOURCE_SECONDS) * 1_000;
    }

    void countInto(LiveDomains domains) {
        @Nullable LiveDomain[] byOrigin = new LiveDomain[trees.originCount()];
        for (int tree = 0; tree < trees.count(); tree++) {
            int origin = trees.originNumber(tree);
            LiveDomain domain = byOrigin[origin];
            if (domain == null) {
                domain = domains.admit(trees.originByNumber(origin).domain(), now);
                byOrigin[origin] = domain;
            }
            walk(domain, tree);
        }
    }

    private void walk(LiveDomain domain, int tree) {
        calls.moveTo(tree);
        int root = spans.root(tree);
        int end = spans.endOfTree(tree);
        int depth = 0;
        ends[0] = end;
        parents[0] = underEntry(domain, domain.root, spans.detail(root));
        for (int span = root; span < end; span++) {
            if (!spans.is(span, SpanKind.TRANSACTION)) {
                continue;
            }
            while (span >= ends[depth]) {
                depth--;
            }
            SpanDetail detail = spans.detail(span);
            Tally parent = underEntry(domain, parents[depth], detail);
            Tally path = parent == null ? null : domain.knownPath(parent, keyOf(span));
            if (path == null) {
                path = countNewPath(domain, parent, span, detail);
            } else {
                count(domain, path, path.counters, span, detail);
            }
            if (parents[depth] != null) {
                ends[++depth] = spans.end(span);
                parents[depth] = path;
            }
        }
    }

    /** An aggregate, or a later part of a trace, names the entry point that its calls ran under. */
    private @Nullable Tally underEntry(LiveDomain domain, @Nullable Tally parent, @Nullable SpanDetail detail) {
        if (detail == null
                || parent != domain.root
                || !(detail.containsTags(Tags.ENTRY_TYPE) || detail.containsTags(Tags.ENTRY_NAME))) {
            return parent;
        }
        String type = detail.getTagsOrDefault(Tags.ENTRY_TYPE, "");
        Label label = new Label(type, rules.fold(type, detail.getTagsOrDefault(Tags.ENTRY_NAME, "")));
        long key = keys.of(label);
        Tally entry = domain.knownPath(domain.root, key);
        if (entry == null) {
            entry = domain.newPath(domain.root, domain.resource(key, label, now));
        }
        if (entry == null) {
            entry = domain.overflowUnder(domain.root);
        }
        entry.usedMillis = now;
        return entry;
    }

    private @Nullable Tally countNewPath(
            LiveDomain domain, @Nullable Tally parent, int span, @Nullable SpanDetail detail) {
        Label label = labels.of(span);
        Tally resource = domain.resource(keyOf(span), label, now);
        Tally path = parent != null ? domain.newPath(parent, resource) : null;
        if (path != null) {
            count(domain, path, path.counters, span, detail);
            return path;
        }
        long counted = count(domain, resource, domain.countersOf(resource, label, now), span, detail);
        domain.incidents.add(Kind.NO_PATH, counted, now);
        domain.incidents.add(Kind.NO_RESOURCE, resource == domain.otherResources ? counted : 0, now);
        if (parent != null) {
            count(domain, domain.overflowUnder(parent), null, span, detail);
        }
        return null;
    }

    /**
     * Returns how many calls the node was given.
     *
     * @param counters null when the span has been counted already, and this is only its place in the tree
     */
    private long count(
            LiveDomain domain, Tally tally, @Nullable CallCounters counters, int span, @Nullable SpanDetail detail) {
        tally.usedMillis = now;
        if (calls.isProvisional(span)) {
            return 0;
        }
        boolean blocked = detail != null && detail.getBlocked();
        Aggregate aggregate = calls.aggregate(span);
        if (aggregate != null) {
            return countAggregate(domain, tally, counters, span, aggregate, blocked);
        }
        long micros = blocked ? 0 : Math.min(calls.durationMicros(span), MAX_MICROS);
        boolean failed = spans.failed(span);
        if (counters != null && blocked) {
            counters.addBlocked(1);
        } else if (counters != null) {
            counters.add(micros, failed);
        }
        long endMicros = Math.min(startOf(span) * 1_000 + micros, received * 1_000);
        if (endMicros < oldest * 1_000) {
            domain.incidents.add(Kind.LATE, counters == null ? 0 : 1, now);
            return 0;
        }
        if (blocked) {
            tally.node.addPast(endMicros / 1_000, now, new PastCalls(0, 0, 1, 0, 0, 0));
        } else {
            tally.add(endMicros, micros, failed, now);
        }
        return 1;
    }

    private long countAggregate(
            LiveDomain domain,
            Tally tally,
            @Nullable CallCounters counters,
            int span,
            Aggregate sent,
            boolean blocked) {
        long count = clamp(sent.getCount(), MAX_CALLS);
        if (count == 0) {
            return 0;
        }
        long micros = clamp(sent.getSumMicros(), 64 * MAX_MICROS);
        PastCalls past = blocked
                ? new PastCalls(0, 0, count, 0, 0, 0)
                : new PastCalls(count, clamp(sent.getFailures(), count), 0, micros, sent.getMinMicros(), micros);
        // It is dated only to the minute, and may have calls up to the end of that.
        boolean late = startOf(span) + MINUTE < oldest || received < oldest;
        if (counters != null) {
            counters.add(past, sent.getHistogram());
            domain.incidents.add(late ? Kind.LATE : Kind.AGGREGATED, count, now);
        }
        if (late) {
            return 0;
        }
        tally.node.addPast(received, now, past);
        tally.aggregatedMillis = received;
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
