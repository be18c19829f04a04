package io.catamount.otlp.internal.spans;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.message.SpanKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Nests a request's spans under those of their parents that came with them. It needs no lock. */
final class SpanNesting {
    private static final int ROW_BITS = 20;
    static final int MAX_ROWS = 1 << ROW_BITS;

    private static final long MAX_OFFSET_MICROS = (1L << (Long.SIZE - ROW_BITS - 2)) - 1;

    /** How far up another server's span is sought. Filters and middleware put some tens between the two. */
    private static final int MAX_STEPS_UP = 100;

    private static final int BEING_MEASURED = -1;

    private final List<SpanRow> rows;
    private final @Nullable SpanRow[] byId;
    private final long seed = ThreadLocalRandom.current().nextLong() | 1;

    private SpanNesting(List<SpanRow> rows) {
        this.rows = rows;
        byId = new SpanRow[Integer.highestOneBit(rows.size() + 1) * 4];
    }

    /** Also marks the spans that the request has twice. */
    static void nest(List<SpanRow> rows) {
        SpanNesting nesting = new SpanNesting(rows);
        nesting.index();
        nesting.findParents();
        nesting.measureDepths();
        nesting.linkInOrderOfTime();
    }

    private void index() {
        for (SpanRow row : rows) {
            if (row.kind == SpanKind.TRANSACTION) {
                int slot = slotOf(row, row.spanId);
                SpanRow known = byId[slot];
                row.repeat = known != null && known.key == row.key;
                byId[slot] = row.repeat ? known : row;
            }
        }
    }

    private @Nullable SpanRow parentOf(SpanRow row) {
        return row.parentSpanId == 0 ? null : byId[slotOf(row, row.parentSpanId)];
    }

    @SuppressWarnings("ReferenceEquality") // A request has one object for each origin.
    private void findParents() {
        for (SpanRow row : rows) {
            if (row.server && !row.remoteParent && row.parentSpanId != 0) {
                findOuterServer(row);
            }
            SpanRow parent = row.entry ? null : parentOf(row);
            if (parent != null && parent.source.origin() == row.source.origin()) {
                row.parent = parent;
            } else if (parent != null) {
                row.entry = true;
            }
        }
    }

    /** A framework and its container may each record the request. A call of its own between them makes it another. */
    private void findOuterServer(SpanRow row) {
        SpanRow above = row;
        for (int step = 0; step < MAX_STEPS_UP && !row.innerServer; step++) {
            SpanRow parent = parentOf(above);
            if (parent == null) {
                row.innerServer = row.localParent && above.parentSpanId != 0 && !above.remoteParent;
                break;
            }
            if (parent == row || parent.outgoing || !parent.source.isSameProcess(row.source)) {
                break;
            }
            if (parent.server && row.routed && !parent.routed) {
                parent.labelAt = row.labelAt;
                parent.labelEnd = row.labelEnd;
                parent.routed = true;
            }
            row.innerServer = parent.server;
            above = parent;
        }
        row.entry = !row.innerServer;
    }

    /** A span that closes a cycle, or lies too deep for one tree, heads a tree of its own. The trace joins them again. */
    private void measureDepths() {
        List<SpanRow> path = new ArrayList<>();
        for (SpanRow row : rows) {
            SpanRow at = row;
            while (at != null && at.depth == 0) {
                at.depth = BEING_MEASURED;
                path.add(at);
                at = at.parent;
            }
            if (at != null && at.depth == BEING_MEASURED) {
                path.get(path.size() - 1).parent = null;
            }
            for (int i = path.size() - 1; i >= 0; i--) {
                SpanRow below = path.get(i);
                if (below.parent != null
                        && below.parent.depth >= TreeWriter.MAX_DEPTH - 1
                        && below.kind == SpanKind.TRANSACTION) {
                    below.parent = null;
                }
                below.depth = below.parent == null ? 1 : below.parent.depth + 1;
            }
            path.clear();
        }
    }

    /** The slot of the span that has this id in the row's trace, or else the free one where it belongs. */
    private int slotOf(SpanRow trace, long id) {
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
}
