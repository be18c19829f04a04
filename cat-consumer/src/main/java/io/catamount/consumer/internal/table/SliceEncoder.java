package io.catamount.consumer.internal.table;

import static io.catamount.consumer.internal.table.CellRows.NONE;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a list of {@link CellRows} as the nodes that {@link NodeCodec} reads, with no tree in between. Each node deals its rows out
 * into a list for each key, and a leaf merges those that reach it. For one slice.
 */
final class SliceEncoder<C extends Cell<C>> {
    /** What becomes of the cells. */
    enum Cells {
        /** One that is alone in its leaf is copied unread. */
        COPIED,
        /** Each is read, so that one which cannot be spoils no part with others in it. */
        CHECKED,
        SUBTOTALLED
    }

    private final CellRows<C> rows;
    private final int[] places;
    private final Cells cells;
    private final CapTrimmer.Check check;
    private final ByteSink out;
    private final ByteSink subtotal = new ByteSink();

    /** The first rows of the children that are still to be written, at all levels. */
    private int[] children = new int[64];

    private int childrenEnd;

    /** {@code places} says which of a row's keys each level takes. The check is shown each node. */
    SliceEncoder(CellRows<C> rows, int[] places, Cells cells, CapTrimmer.Check check, ByteSink out) {
        this.rows = rows;
        this.places = places;
        this.cells = cells;
        this.check = check;
        this.out = out;
    }

    /** It takes the list apart. Returns the sum of its cells, if there are subtotals. */
    @Nullable
    C write(int firstRow, int level) {
        if (level == places.length) {
            return writeLeaf(firstRow);
        }
        int from = childrenEnd;
        int to = group(firstRow, places[level]);
        int start = out.size();
        out.writeByte(0);
        out.writeVarint(to - from);
        check.node(level, to - from);
        C sum = cells == Cells.SUBTOTALLED && to - from > 1 ? rows.shape.newCell() : null;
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
        return sum == null ? last : insertSubtotal(start, sum);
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
        if (cells == Cells.COPIED && rows.next(firstRow) == NONE) {
            rows.writeCell(firstRow, out);
        } else {
            cell = rows.shape.newCell();
            for (int row = firstRow; row != NONE; row = rows.next(row)) {
                cell.merge(rows.cell(row));
            }
            cell.writeTo(out);
        }
        NodeCodec.endField(out, field);
        out.writeByte(0);
        return cell;
    }

    /** A subtotal comes before the children, but is known only after them. */
    private C insertSubtotal(int node, C sum) {
        subtotal.truncate(0);
        int field = NodeCodec.beginField(subtotal);
        sum.writeTo(subtotal);
        NodeCodec.endField(subtotal, field);
        int end = out.size();
        out.write(subtotal.array(), 0, subtotal.size());
        byte[] bytes = out.array();
        System.arraycopy(bytes, node + 1, bytes, node + 1 + subtotal.size(), end - node - 1);
        System.arraycopy(subtotal.array(), 0, bytes, node + 1, subtotal.size());
        bytes[node] = NodeCodec.HAS_CELL;
        return sum;
    }
}
