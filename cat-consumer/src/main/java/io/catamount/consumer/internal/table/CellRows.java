package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Cells of one domain's report with their keys and minutes, in the order in which they came. A key may come many times. For one thread.
 *
 * <p>Adding a row looks nothing up: a {@link SliceEncoder} groups the rows, once for each view. A cell that must wait a while is kept
 * as bytes, so that the collector has next to nothing to copy.
 */
final class CellRows<C extends Cell<C>> {
    /** Ends a list of rows. */
    static final int NONE = 0;

    private static final int CELL_HEAP_BYTES = 600;

    // A row's fields. A row is known by where they begin.
    private static final int NEXT = 0;
    private static final int MINUTE_HIGH = 1;
    private static final int MINUTE_LOW = 2;

    /** Where its cell's bytes are, or the complement of its place in {@link #cells}. */
    private static final int CELL = 3;

    private static final int KEY = 4;

    private final ReportShape<C> shape;
    final KeyNumbers keys;
    private final int rowLength;
    private final List<C> cells = new ArrayList<>();
    private final ByteSink cellBytes = new ByteSink();
    private int[] fields = new int[64];
    private int end = 1;

    CellRows(ReportShape<C> shape, KeyNumbers keys) {
        this.shape = shape;
        this.keys = keys;
        rowLength = KEY + shape.dimensions().size();
    }

    /** The cell is left as it is, and must not change while this is in use. */
    void add(int[] key, long minuteMillis, C cell) {
        addRow(key, minuteMillis, ~cells.size());
        cells.add(cell);
    }

    void addAsBytes(int[] key, long minuteMillis, Consumer<ByteSink> cell) {
        int start = NodeCodec.beginField(cellBytes);
        cell.accept(cellBytes);
        NodeCodec.endField(cellBytes, start);
        addRow(key, minuteMillis, start);
    }

    private void addRow(int[] key, long minuteMillis, int cell) {
        if (end + rowLength > fields.length) {
            fields = Arrays.copyOf(fields, 2 * (end + rowLength));
        }
        fields[end + MINUTE_HIGH] = (int) (minuteMillis >> Integer.SIZE);
        fields[end + MINUTE_LOW] = (int) minuteMillis;
        fields[end + CELL] = cell;
        System.arraycopy(key, 0, fields, end + KEY, key.length);
        end += rowLength;
    }

    int size() {
        return (end - 1) / rowLength;
    }

    long heapBytes() {
        return (long) Integer.BYTES * (end - 1) + cellBytes.size() + (long) CELL_HEAP_BYTES * cells.size();
    }

    /** Forgets the rows after so many. Their cells stay. */
    void truncate(int size) {
        end = 1 + size * rowLength;
    }

    void clear() {
        end = 1;
        cells.clear();
        cellBytes.truncate(0);
    }

    /** Links the rows into a list for each slice, and returns the first rows by the slices' starts. */
    Map<Long, Integer> linkBy(Resolution resolution) {
        Map<Long, Integer> firstRows = new HashMap<>();
        for (int row = 1; row < end; ) {
            long minute = minuteOf(row);
            long start = resolution.floor(minute);
            int first = firstRows.getOrDefault(start, NONE);
            for (; row < end && minuteOf(row) == minute; row += rowLength) {
                link(row, first);
                first = row;
            }
            firstRows.put(start, first);
        }
        return firstRows;
    }

    private long minuteOf(int row) {
        return (long) fields[row + MINUTE_HIGH] << Integer.SIZE | Integer.toUnsignedLong(fields[row + MINUTE_LOW]);
    }

    int next(int row) {
        return fields[row + NEXT];
    }

    void link(int row, int next) {
        fields[row + NEXT] = next;
    }

    int key(int row, int place) {
        return fields[row + KEY + place];
    }

    /** The caller must leave it as it is. */
    C cell(int row) {
        int at = fields[row + CELL];
        return at < 0 ? cells.get(~at) : shape.readCell(new ByteSource(cellBytes.array(), at, endOfCell(at)));
    }

    void writeCell(int row, ByteSink out) {
        int at = fields[row + CELL];
        if (at < 0) {
            cells.get(~at).writeTo(out);
        } else {
            out.write(cellBytes.array(), at, endOfCell(at));
        }
    }

    private int endOfCell(int at) {
        return at + NodeCodec.lengthOfField(cellBytes.array(), at);
    }
}
