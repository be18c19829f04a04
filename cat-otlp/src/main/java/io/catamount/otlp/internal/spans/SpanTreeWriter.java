package io.catamount.otlp.internal.spans;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.RefusedException;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.DetailBytes;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.joins.SpanJoiner;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Nests a request's spans under those of their parents that came with them, and writes each tree into the block. */
public final class SpanTreeWriter {
    private static final byte[] BLANK = new byte[3];
    private static final int ROW_BITS = 17;
    private static final long MAX_OFFSET_MICROS = (1L << (Long.SIZE - ROW_BITS - 2)) - 1;

    private final ExportRequest export;
    private final SpanJoiner joiner;
    private final List<SpanRow> rows;
    private final byte[] text;
    private final ByteSink scratch = new ByteSink();
    private final ByteSink packedOrigin = new ByteSink();
    private @Nullable Origin origin;

    public SpanTreeWriter(ExportRequest export, SpanDecoder spans, SpanJoiner joiner) {
        this.export = export;
        this.joiner = joiner;
        this.rows = spans.rows;
        this.text = spans.text.array();
    }

    public void write() {
        findParents();
        linkInOrderOfTime();
        for (SpanRow row : rows) {
            if (row.parent == null) {
                write(row);
            }
        }
        for (SpanRow row : rows) {
            if (!row.written && row.kind == SpanKind.TRANSACTION) {
                export.reject(
                        row.source.origin(),
                        new MalformedException("a span is among its own ancestors, or under one that is"),
                        1);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // A request has one object for each origin.
    private void findParents() {
        @Nullable SpanRow[] byId = new SpanRow[Integer.highestOneBit(rows.size() + 1) * 4];
        long seed = ThreadLocalRandom.current().nextLong() | 1;
        for (SpanRow row : rows) {
            if (row.kind == SpanKind.TRANSACTION) {
                byId[slotOf(byId, row, row.spanId, seed)] = row;
            }
        }
        for (SpanRow row : rows) {
            SpanRow parent =
                    row.parentSpanId == 0 || row.entry ? null : byId[slotOf(byId, row, row.parentSpanId, seed)];
            if (parent != null && parent.source.origin() == row.source.origin()) {
                row.parent = parent;
            } else if (parent != null) {
                row.entry = true;
            }
        }
    }

    /** The slot of the span that has this id in the row's trace, or else the free one where it belongs. */
    private static int slotOf(@Nullable SpanRow[] byId, SpanRow trace, long id, long seed) {
        long hash =
                (Long.rotateLeft((Long.rotateLeft(trace.traceIdHigh * seed, 32) + trace.traceIdLow) * seed, 32) + id)
                        * seed;
        for (int slot = (int) (hash >>> 40); ; slot++) {
            SpanRow held = byId[slot & (byId.length - 1)];
            if (held == null || held.hasId(trace.traceIdHigh, trace.traceIdLow, id)) {
                return slot & (byId.length - 1);
            }
        }
    }

    /** Exporters send spans as they end, and a trace reads in the order that they began. */
    private void linkInOrderOfTime() {
        long[] order = new long[rows.size()];
        int children = 0;
        for (int i = 0; i < order.length; i++) {
            SpanRow row = rows.get(i);
            if (row.parent != null) {
                long offset = (row.startNanos - row.parent.startNanos) / 1_000;
                order[children++] = Math.max(-MAX_OFFSET_MICROS, Math.min(offset, MAX_OFFSET_MICROS)) << ROW_BITS | i;
            }
        }
        Arrays.sort(order, 0, children);
        for (int i = children - 1; i >= 0; i--) {
            SpanRow row = rows.get((int) (order[i] & ((1 << ROW_BITS) - 1)));
            SpanRow parent = requireNonNull(row.parent);
            row.nextSibling = parent.firstChild;
            parent.firstChild = row;
        }
    }

    private void write(SpanRow root) {
        Origin from = root.source.origin();
        boolean inner = root.parentSpanId != 0 && !root.entry;
        boolean awaited = false;
        int spans = 0;
        for (SpanRow row = root; row != null; row = nextInPreorder(row)) {
            row.written = true;
            if (row.kind == SpanKind.TRANSACTION) {
                spans++;
                awaited = awaited || joiner.awaits(from.domain(), row.traceIdHigh, row.traceIdLow, row.spanId);
            }
        }
        root.deferred |= awaited && !inner && !root.outgoing;
        if (!export.admits(from, ExportRequest.millis(root.startNanos), spans)) {
            return;
        }
        TreeWriter tree = export.block.writer();
        try {
            begin(root, tree);
            writeSpans(root, inner, tree);
            tree.commit();
        } catch (RefusedException e) {
            tree.abandon();
            export.reject(from, e, spans);
        }
    }

    private static @Nullable SpanRow nextInPreorder(SpanRow row) {
        if (row.firstChild != null) {
            return row.firstChild;
        }
        SpanRow last = row;
        while (last != null && last.nextSibling == null) {
            last = last.parent;
        }
        return last == null ? null : last.nextSibling;
    }

    @SuppressWarnings("ReferenceEquality")
    private void begin(SpanRow root, TreeWriter tree) {
        Origin from = root.source.origin();
        if (from != origin) {
            origin = from;
            packedOrigin.truncate(0);
            List.of(from.domain(), from.hostName(), from.address()).forEach(packedOrigin::writeString);
        }
        tree.begin(packedOrigin.array(), 0, packedOrigin.size(), false);
        tree.thread(BLANK, 0, BLANK.length);
        tree.id(BLANK, 0, 0);
        tree.links(BLANK, 0, BLANK.length);
        tree.w3cIds(new W3cIds(root.traceIdHigh, root.traceIdLow, root.spanId, root.parentSpanId));
    }

    private void writeSpans(SpanRow root, boolean inner, TreeWriter tree) {
        for (SpanRow row = root; row != null; ) {
            open(row, inner, tree);
            SpanRow next = row.firstChild;
            for (SpanRow done = row; next == null && done != null; done = done.parent) {
                close(done, tree);
                next = done.nextSibling;
            }
            row = next;
        }
    }

    private void open(SpanRow row, boolean inner, TreeWriter tree) {
        boolean isRoot = row.parent == null;
        tree.open(row.kind, ExportRequest.millis(row.startNanos), text, row.labelAt, row.detailAt);
        scratch.truncate(0);
        scratch.write(text, row.detailAt, row.statusAt);
        DetailBytes.writeFlag(scratch, SpanDetail.DEFERRED_FIELD_NUMBER, row.deferred);
        DetailBytes.writeFlag(scratch, SpanDetail.INNER_FIELD_NUMBER, isRoot && inner);
        DetailBytes.writeFlag(scratch, SpanDetail.SAMPLED_FIELD_NUMBER, isRoot && row.sampled);
        if (scratch.size() > 0) {
            tree.sharedDetail(scratch.array(), 0, scratch.size());
        }
        if (!isRoot && row.spanId != 0) {
            tree.w3cSpanId(row.spanId);
        }
    }

    private void close(SpanRow row, TreeWriter tree) {
        if (row.kind == SpanKind.TRANSACTION) {
            tree.close(text, row.statusAt, row.dataAt, row.dataAt, row.endAt, row.durationMicros);
        } else {
            tree.finishLeaf(text, row.statusAt, row.dataAt, row.dataAt, row.endAt);
        }
    }
}
