package io.catamount.consumer.internal.table;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One host's cells by subject and minute, in flat arrays, so that finding one allocates nothing. For one thread. */
final class CellMap<C> {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private long[] keys = new long[4];
    private @Nullable Object[] cells = new Object[4];
    private int size;

    interface Visitor<C> {
        void visit(int subject, int minute, C cell);
    }

    boolean contains(int subject, int minute) {
        return cells[slotOf(keyOf(subject, minute))] != null;
    }

    @SuppressWarnings("unchecked")
    C computeIfAbsent(int subject, int minute, Supplier<C> newCell) {
        long key = keyOf(subject, minute);
        Object cell = cells[slotOf(key)];
        return cell != null ? (C) cell : add(key, newCell.get());
    }

    @SuppressWarnings("unchecked")
    void forEach(Visitor<C> visitor) {
        for (int slot = 0; slot < cells.length; slot++) {
            Object cell = cells[slot];
            if (cell != null) {
                visitor.visit((int) keys[slot], (int) (keys[slot] >>> 32), (C) cell);
            }
        }
    }

    private static long keyOf(int subject, int minute) {
        return ((long) minute << 32) | subject;
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int slotOf(long key) {
        int mask = cells.length - 1;
        int slot = (int) ((key * MIX) >>> Long.numberOfLeadingZeros(mask));
        while (keys[slot] != key && cells[slot] != null) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private C add(long key, C cell) {
        if (++size * 2 > cells.length) {
            long[] oldKeys = keys;
            @Nullable Object[] oldCells = cells;
            keys = new long[2 * oldKeys.length];
            cells = new Object[keys.length];
            for (int old = 0; old < oldCells.length; old++) {
                if (oldCells[old] != null) {
                    put(oldKeys[old], oldCells[old]);
                }
            }
        }
        put(key, cell);
        return cell;
    }

    private void put(long key, @Nullable Object cell) {
        int slot = slotOf(key);
        keys[slot] = key;
        cells[slot] = cell;
    }
}
