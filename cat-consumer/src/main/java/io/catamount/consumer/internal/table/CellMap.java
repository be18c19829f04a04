package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One host's cells of one minute, by subject, in flat arrays, so that finding one allocates nothing. For one thread. */
final class CellMap<C extends Cell<C>> {
    private static final int MIX = 0x9E3779B9;
    private static final int INTS_PER_CACHE_LINE = 16;

    /** Open addressing. Each slot is a place in the two lists plus one, or zero. */
    private int[] slots = new int[4];

    private int[] subjects = new int[2];
    private Cell<?>[] cells = new Cell<?>[2];
    private int size;
    private int usesInLastVisit;

    /** Means nothing, and only keeps the reads that fetch the cells from being optimized away. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    interface Visitor<C> {
        void visit(int subject, C cell);
    }

    @SuppressWarnings("unchecked")
    @Nullable
    C get(int subject) {
        usesInLastVisit++;
        int place = slots[slotOf(subject)];
        return place == 0 ? null : (C) cells[place - 1];
    }

    /** The subject must be new. */
    void add(int subject, C cell) {
        if (size == cells.length) {
            subjects = Arrays.copyOf(subjects, 2 * size);
            cells = Arrays.copyOf(cells, 2 * size);
            slots = new int[4 * size];
            for (int place = 0; place < size; place++) {
                slots[slotOf(subjects[place])] = place + 1;
            }
        }
        subjects[size] = subject;
        cells[size] = cell;
        slots[slotOf(subject)] = ++size;
    }

    /**
     * Announces a run of this host's trees. Its cells have left the cache since the last run, and waiting for them one by
     * one was most of the cost of counting. So they are read in one tight loop, where the misses overlap, if that run used enough of them.
     */
    void beginVisit() {
        if (usesInLastVisit * 2L >= size) {
            for (int slot = 0; slot < slots.length; slot += INTS_PER_CACHE_LINE) {
                prefetched += slots[slot] + subjects[slot / 2];
            }
            for (int place = 0; place < size; place++) {
                prefetched += cells[place].calls() + cells[place].failures();
            }
        }
        usesInLastVisit = 0;
    }

    @SuppressWarnings("unchecked")
    void forEach(Visitor<C> visitor) {
        for (int place = 0; place < size; place++) {
            visitor.visit(subjects[place], (C) cells[place]);
        }
    }

    /** The slot that leads to the subject, or the free one where it belongs. */
    private int slotOf(int subject) {
        int mask = slots.length - 1;
        int slot = (subject * MIX) >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != 0 && subjects[slots[slot] - 1] != subject) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
