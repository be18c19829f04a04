package io.catamount.otlp.internal.spans;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.joins.SpanJoiner;
import io.catamount.otlp.internal.repeats.RecentExceptions;
import io.catamount.otlp.internal.repeats.RecentKeys;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.LongStream;

/**
 * The spans of one request. Decoding and writing, which are nearly all of the work, need no lock. Only {@link #compare} and
 * {@link #claim} look at other requests, under the intake's.
 */
public final class SpanBatch {
    private static final int MAX_LINEAGE = 32;

    private final ExportRequest export;
    private final SpanDecoder spans;
    private final long[] keys;

    public SpanBatch(ExportRequest export) {
        this.export = export;
        spans = new SpanDecoder(export);
        spans.read();
        SpanNesting.nest(spans.rows);
        keys = new long[spans.rows.size()];
        Arrays.setAll(keys, row -> spans.rows.get(row).key);
        spans.exceptions.sort(Comparator.comparingInt(event -> -event.depth));
    }

    /** Finds the spans and exceptions that have come before, and the requests whose calls have. */
    public void compare(RecentKeys seen, RecentExceptions exceptions, SpanJoiner joiner) {
        boolean anyWaits = joiner.awaitsAny();
        seen.prefetch(keys);
        for (SpanRow row : spans.rows) {
            if (row.kind == SpanKind.TRANSACTION) {
                row.repeat |= seen.contains(row.key);
                if (anyWaits) {
                    row.earlierChildren = joiner.childrenOf(
                            row.source.origin().domain(), row.traceIdHigh, row.traceIdLow, row.spanId);
                }
            }
        }
        for (SpanRow event : spans.exceptions) {
            SpanRow span = requireNonNull(event.parent);
            if (!span.repeat && !exceptions.counts(event.key, carrier(event, span))) {
                // It stays in the trace.
                event.kind = SpanKind.LOG;
            }
        }
    }

    private static RecentExceptions.Carrier carrier(SpanRow event, SpanRow span) {
        LongStream.Builder lineage = LongStream.builder().add(span.spanId);
        SpanRow above = span;
        for (int step = 0; above != null && above.parentSpanId != 0 && step < MAX_LINEAGE; step++) {
            lineage.add(above.parentSpanId);
            above = above.parent;
        }
        return new RecentExceptions.OnSpan(
                BytesHash.mix(span.key, event.dataAt - span.dataAt),
                lineage.build().toArray(),
                span.startNanos,
                span.startNanos + span.durationMicros * 1_000);
    }

    public void write() {
        new SpanTreeWriter(export).write(spans.rows);
    }

    /** Remembers the spans that were written. False, with none remembered, if another request has brought one meanwhile. */
    public boolean claim(RecentKeys seen) {
        seen.prefetch(keys);
        for (SpanRow row : spans.rows) {
            if (row.written && seen.contains(row.key)) {
                return false;
            }
        }
        for (SpanRow row : spans.rows) {
            if (row.written) {
                seen.add(row.key);
            }
        }
        return true;
    }

    /** Remembers the spans of a block that an earlier run logged. */
    public static void replay(Block block, RecentKeys seen) {
        Trees trees = block.trees();
        Spans spans = block.spans();
        for (int tree = 0; tree < trees.count(); tree++) {
            W3cIds ids = trees.w3cIds(tree);
            String domain = trees.originByNumber(trees.originNumber(tree)).domain();
            for (int span = spans.root(tree); ids != null && span < spans.endOfTree(tree); span++) {
                if (spans.is(span, SpanKind.TRANSACTION)) {
                    long id = span == spans.root(tree) ? ids.spanId() : spans.w3cId(span);
                    seen.add(SpanDecoder.keyOf(
                            ids.traceIdHigh(), ids.traceIdLow(), id, domain, spans.startMillis(span)));
                }
            }
        }
    }
}
