package io.catamount.consumer.internal.table;

import static io.catamount.consumer.internal.table.CellRows.NONE;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a list of {@link CellRows} as the nodes that {@link NodeCodec} reads, with no tree in between. Each node deals its rows out
 * into a list for each key, and a leaf merges those that reach it. For one slice.
 */
final class SliceEncoder<C extends Cell<C>> {

    private final StoredReport<C> report;
    private final StoredView view;
    private final CellRows<C> rows;
    private final boolean merging;
    private final ByteSink out;
    private final int[] places;
    private final CapTrimmer.Check check;

    /** The first rows of the children that are still to be written, at all levels. */
    private int[] children = new int[64];

    private int childrenEnd;

    /** A merge reads even a cell that is alone in its leaf, so that a bad one spoils no others, and gives hours subtotals. */
    SliceEncoder(StoredReport<C> report, StoredView view, CellRows<C> rows, boolean merging, ByteSink out) {
        this.report = report;
        this.view = view;
        this.rows = rows;
        this.merging = merging;
        this.out = out;
        places = view.placesIn(report.shape);
        check = new CapTrimmer.Check(view.dimensions(), report.limitsNow());
        out.truncate(0);
    }

    /** Only a slice that may be beyond the caps becomes a tree, to be trimmed. */
    ReportPart toPart(SliceKey key, int firstRow, long sources) {
        write(firstRow, 0);
        return check.holds()
                ? report.toPart(key, view, out, sources)
                : report.toPart(key, view, report.codec.decode(out.toByteArray()), merging, sources);
    }

    ReportNode<C> toTree(int firstRow) {
        write(firstRow, 0);
        return report.codec.decode(out.toByteArray());
    }

    /** It takes the list apart. Returns the sum of its cells, if there are subtotals. */
    private @Nullable C write(int firstRow, int level) {
        if (level == places.length) {
            return writeLeaf(firstRow);
        }
        int from = childrenEnd;
        int to = group(firstRow, places[level]);
        int start = out.size();
        out.writeByte(0);
        out.writeVarint(to - from);
        check.node(level, to - from);
        C sum = merging && view.hasSubtotals() && to - from > 1 ? report.shape.newCell() : null;
        C last = null;
        for (int child = from; child < to; child++) {
            byte[] key = rows.keys.textOf(rows.key(children[child], places[level]));
            out.writeSized(key, 0, key.length);
            check.key(key.length);
            int field = NodeCodec.beginField(out);
            last = write(children[child], level + 1);
            NodeCodec.endField(out, field);
            if (sum != null && last != null) {
                sum.merge(last);
            }
        }
        childrenEnd = from;
        return sum == null ? last : NodeCodec.insertCell(out, start, sum);
    }

    /** Adds a child for each key that the rows have at this place, and returns where those end. */
    private int group(int firstRow, int place) {
        int from = childrenEnd;
        int[] firstRows = rows.keys.firstRows;
        for (int row = firstRow, next; row != NONE; row = next) {
            next = rows.next(row);
            int key = rows.key(row, place);
            if (firstRows[key] == NONE) {
                children = childrenEnd < children.length ? children : Arrays.copyOf(children, 2 * childrenEnd);
                children[childrenEnd++] = key;
            }
            rows.link(row, firstRows[key]);
            firstRows[key] = row;
        }
        for (int child = from; child < childrenEnd; child++) {
            int key = children[child];
            children[child] = firstRows[key];
            firstRows[key] = NONE;
        }
        return childrenEnd;
    }

    private @Nullable C writeLeaf(int firstRow) {
        check.node(places.length, 0);
        out.writeByte(NodeCodec.HAS_CELL);
        int field = NodeCodec.beginField(out);
        C cell = null;
        if (!merging && rows.next(firstRow) == NONE) {
            rows.writeCell(firstRow, out);
        } else {
            cell = report.shape.newCell();
            for (int row = firstRow; row != NONE; row = rows.next(row)) {
                cell.merge(rows.cell(row));
            }
            cell.writeTo(out);
        }
        NodeCodec.endField(out, field);
        out.writeByte(0);
        return cell;
    }
}
