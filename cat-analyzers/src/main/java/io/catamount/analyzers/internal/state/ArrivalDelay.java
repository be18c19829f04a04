package io.catamount.analyzers.internal.state;

import io.catamount.common.block.Calls;
import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.TreeView;

/** How long after its end a tree was received. */
final class ArrivalDelay {
    /** The tree came when it was due, which is known only roughly. It says nothing of the host's clock. */
    static final long WHEN_DUE = Long.MIN_VALUE;

    private static final long MINUTE_MILLIS = 60_000;
    private static final long LONGEST_CALL_MICROS = 24 * 60 * MINUTE_MILLIS * 1_000;

    /** A CAT client holds small messages for 30 s before it merges them, and takes a moment to notice. */
    private static final long MERGE_MILLIS = 35_000;

    private ArrivalDelay() {}

    /** In milliseconds, or {@link #WHEN_DUE}. It is negative when the host's clock is ahead. */
    static long of(TreeView tree) {
        Spans spans = tree.spans();
        int root = tree.root();
        String name = spans.label(root).name();
        if (name.equals("_CatMergeTree") || name.equals("AtomicAggregator")) {
            return outside(tree.receivedMillis(), spans.startMillis(root), endOf(spans, root) + MERGE_MILLIS);
        }
        Calls calls = tree.calls();
        boolean cut = calls.isProvisional(root) || calls.durationMicros(root) != spans.durationMicros(root);
        if (!cut && !spans.is(root, SpanKind.GROUP)) {
            return tree.receivedMillis() - endOf(spans, root);
        }
        // The root of a group or of a cut tree may end before its calls do.
        long ended = endOf(spans, root);
        for (int span = root + 1; span < tree.end(); span++) {
            ended = Math.max(ended, endOf(spans, span));
        }
        // The Java client's totals are dated by the minute in which their calls began.
        return spans.label(root).type().equals("Aggregates")
                ? outside(tree.receivedMillis(), spans.startMillis(root), ended + MINUTE_MILLIS)
                : tree.receivedMillis() - ended;
    }

    private static long endOf(Spans spans, int span) {
        SpanDetail detail = spans.detail(span);
        long micros = detail != null && detail.hasAggregate() && spans.is(span, SpanKind.TRANSACTION)
                ? Math.max(0, Math.min(detail.getAggregate().getMaxMicros(), LONGEST_CALL_MICROS))
                : spans.durationMicros(span);
        return spans.startMillis(span) + micros / 1_000;
    }

    private static long outside(long receivedMillis, long earliestMillis, long latestMillis) {
        if (receivedMillis < earliestMillis) {
            return receivedMillis - earliestMillis;
        }
        return receivedMillis > latestMillis ? receivedMillis - latestMillis : WHEN_DUE;
    }
}
