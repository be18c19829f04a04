package io.catamount.consumer.internal.table;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cells by source, subject and minute, in flat arrays, so that finding one allocates nothing. For one thread. */
final class CellMap<C> {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** Two words a slot: source and subject, then the minute. */
    private long[] keys = new long[2 * 64];

    private @Nullable Object[] cells = new Object[64];
    private int size;

    interface Visitor<C> {
        void visit(int source, int subject, long minute, C cell);
    }

    int size() {
        return size;
    }

    @SuppressWarnings("unchecked")
    C computeIfAbsent(int source, int subject, long minute, Supplier<C> newCell) {
        long key = ((long) source << 32) | subject;
        int slot = slotOf(key, minute);
        Object cell = cells[slot];
        if (cell == null) {
            cell = newCell.get();
            fill(slot, key, minute, cell);
            if (++size * 2 > cells.length) {
                grow();
            }
        }
        return (C) cell;
    }

    @SuppressWarnings("unchecked")
    void forEach(Visitor<C> visitor) {
        for (int slot = 0; slot < cells.length; slot++) {
            Object cell = cells[slot];
            if (cell != null) {
                visitor.visit((int) (keys[2 * slot] >>> 32), (int) keys[2 * slot], keys[2 * slot + 1], (C) cell);
            }
        }
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int slotOf(long key, long minute) {
        int mask = cells.length - 1;
        long hash = key * MIX + minute;
        int slot = (int) (((hash ^ (hash >>> 32)) * MIX) >>> 32) & mask;
        while (cells[slot] != null && (keys[2 * slot] != key || keys[2 * slot + 1] != minute)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void fill(int slot, long key, long minute, Object cell) {
        keys[2 * slot] = key;
        keys[2 * slot + 1] = minute;
        cells[slot] = cell;
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldCells = cells;
        keys = new long[2 * oldKeys.length];
        cells = new Object[2 * oldCells.length];
        for (int old = 0; old < oldCells.length; old++) {
            Object cell = oldCells[old];
            if (cell != null) {
                fill(slotOf(oldKeys[2 * old], oldKeys[2 * old + 1]), oldKeys[2 * old], oldKeys[2 * old + 1], cell);
            }
        }
    }
}
