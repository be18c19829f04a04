package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.node.PastCalls;
import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.names.NameRules;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hands the transactions of one block to their domains, in the order that they lie. */
final class BlockCounter {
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
    private final FoldedLabels labels;
    private final LiveDomains domains;
    private final long now;
    private final long received;
    private final long ahead;

    /** By the block's number for a label, that in the {@link LabelTable} plus one. */
    private final int[] labelNumbers;

    /** The open calls: where each ends, and the level of its children. */
    private final int[] ends = new int[DomainCounter.LAST_LEVEL + 1];

    private final int[] levels = new int[ends.length];

    BlockCounter(Block block, NameRules rules, LiveDomains domains, Times times) {
        this.domains = domains;
        trees = block.trees();
        spans = block.spans();
        calls = new Calls(block);
        labels = rules.labelsOf(block);
        labelNumbers = new int[spans.labelCount()];
        now = times.nowMillis;
        received = times.receivedMillis;
        ahead = times.aheadMillis;
    }

    void count() {
        @Nullable LiveDomain[] byOrigin = new LiveDomain[trees.originCount()];
        for (int place = 0; place < trees.count(); place++) {
            int tree = spans.treeAt(place);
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
        levels[0] = levelUnderEntry(domain, root);
        for (int span = root; span < end; span++) {
            if (!spans.is(span, SpanKind.TRANSACTION)) {
                continue;
            }
            while (span >= ends[depth]) {
                depth--;
            }
            int level = levels[depth] > 0 ? levels[depth] : levelUnderEntry(domain, span);
            visit(domain, level, span, span == root);
            if (level < DomainCounter.LAST_LEVEL) {
                ends[++depth] = spans.end(span);
                levels[depth] = level + 1;
            }
        }
    }

    /** An aggregate, or a later part of a trace, names the entry point that its calls ran under. */
    private int levelUnderEntry(LiveDomain domain, int span) {
        Label entry = CallMap.taggedRequest(spans.detail(span), labels);
        if (entry == null) {
            return 0;
        }
        int label = newNumber(entry);
        domain.counterAt(now).openEntry(label);
        return 1;
    }

    private void visit(LiveDomain domain, int level, int span, boolean root) {
        SpanDetail detail = spans.detail(span);
        Aggregate aggregate = calls.aggregate(span);
        if (calls.isProvisional(span)) {
            int label = numberOf(span);
            domain.counterAt(now).open(level, label);
        } else if (detail != null && detail.getBlocked()) {
            countMany(domain, level, span, detail.hasAggregate() ? detail.getAggregate() : null, true);
        } else if (aggregate != null) {
            countMany(domain, level, span, aggregate, false);
        } else if (calls.weight() != 1) {
            countMany(domain, level, span, withThoseLeftOut(span), false);
        } else {
            long micros = Math.min(calls.durationMicros(span), MAX_MICROS);
            long endMicros = Math.min(startOf(span) * 1_000 + micros, received * 1_000);
            domain.enqueue(level, numberOf(span), endMicros, micros, spans.failed(span), root, now);
        }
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

    /** Counts an aggregate, a blocked call, or an aggregate of blocked calls. */
    private void countMany(LiveDomain domain, int level, int span, @Nullable Aggregate aggregate, boolean blocked) {
        Aggregate sent = aggregate != null ? aggregate : ONE_CALL;
        long count = clamp(sent.getCount(), MAX_CALLS);
        long micros = clamp(sent.getSumMicros(), 64 * MAX_MICROS);
        int label = numberOf(span);
        DomainCounter counter = domain.counterAt(now);
        if (count == 0) {
            counter.open(level, label);
            return;
        }
        PastCalls past = blocked
                ? new PastCalls(0, 0, count, 0, 0, 0)
                : new PastCalls(count, clamp(sent.getFailures(), count), 0, micros, sent.getMinMicros(), micros);
        long time = aggregate == null ? startOf(span) : received;
        counter.count(level, label, past, sent.getHistogram(), startOf(span), time, aggregate != null);
    }

    private long startOf(int span) {
        return Math.max(0, Math.min(spans.startMillis(span), received - ahead)) + ahead;
    }

    private int numberOf(int span) {
        int inBlock = spans.labelNumber(span);
        if (labelNumbers[inBlock] == 0) {
            int number = newNumber(labels.of(span));
            labelNumbers[inBlock] = number + 1;
        }
        return labelNumbers[inBlock] - 1;
    }

    private int newNumber(Label label) {
        if (domains.labels.isFull()) {
            domains.countQueued();
            domains.labels.clear();
            Arrays.fill(labelNumbers, 0);
        }
        return domains.labels.numberOf(label);
    }

    private static long clamp(long unsigned, long max) {
        return unsigned < 0 ? max : Math.min(unsigned, max);
    }
}
