package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import org.jspecify.annotations.Nullable;

/**
 * The cells that the present run of trees has used, which is of one block, host and minute. A span then finds its cell in one
 * step, where the maps behind take four. Each key has one place, and a later key may take it. For one thread.
 */
final class RunCells<C extends Cell<C>> {
    private static final int MAX_PLACE_BITS = 10;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** For each place, the run that filled it and then the key. */
    private final long[] tags;

    private final Cell<?>[] cells;
    private final int shift;
    private long run = 1;

    RunCells(int expectedKeys) {
        int bits = Math.min(MAX_PLACE_BITS, 2 + Integer.SIZE - Integer.numberOfLeadingZeros(expectedKeys));
        tags = new long[2 << bits];
        cells = new Cell<?>[1 << bits];
        shift = Long.SIZE - bits;
    }

    void clear() {
        run++;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    C get(long key) {
        int place = placeOf(key);
        return tags[2 * place] == run && tags[2 * place + 1] == key ? (C) cells[place] : null;
    }

    void put(long key, C cell) {
        int place = placeOf(key);
        tags[2 * place] = run;
        tags[2 * place + 1] = key;
        cells[place] = cell;
    }

    private int placeOf(long key) {
        return (int) ((key * MIX) >>> shift);
    }
}
