package io.catamount.otlp.internal.joins;

import static java.util.Objects.requireNonNullElse;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import org.jspecify.annotations.Nullable;

/** One tree of a W3C trace, as it lies in its block. */
record TraceFragment(Spans spans, int root, int end, Origin origin, W3cIds ids, long weight) {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** Null unless the tree is a call with W3C ids. */
    static @Nullable TraceFragment of(Block block, int tree) {
        Trees trees = block.trees();
        W3cIds ids = trees.w3cIds(tree);
        if (ids == null) {
            return null;
        }
        Spans spans = block.spans();
        int root = spans.root(tree);
        return spans.is(root, SpanKind.TRANSACTION)
                ? new TraceFragment(
                        spans,
                        root,
                        spans.endOfTree(tree),
                        trees.originByNumber(trees.originNumber(tree)),
                        ids,
                        trees.weight(tree))
                : null;
    }

    /** A hash of a span's ids, which identifies it among all traces. */
    static long key(long traceIdHigh, long traceIdLow, long spanId) {
        return (Long.rotateLeft((Long.rotateLeft(traceIdHigh * MIX, 31) + traceIdLow) * MIX, 31) + spanId) * MIX;
    }

    static long key(W3cIds trace, long spanId) {
        return key(trace.traceIdHigh(), trace.traceIdLow(), spanId);
    }

    long idOf(int span) {
        return span == root ? ids.spanId() : spans.w3cId(span);
    }

    SpanDetail detail(int span) {
        return requireNonNullElse(spans.detail(span), SpanDetail.getDefaultInstance());
    }

    JoinedCall joinedCall(int span) {
        return new JoinedCall(
                spans.label(span),
                spans.startMillis(span),
                spans.durationMicros(span),
                spans.failed(span),
                detail(span).getStatement(),
                weight);
    }
}
