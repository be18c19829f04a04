package io.catamount.consumer.internal.log.index;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The keys that one lookup seeks in a {@link KeyTable}, each as a hash and a number. Immutable. */
public final class KeyProbe {
    private static final int FILTER_MASK = (1 << 14) - 1;

    final KeyTable table;
    private final long[] keys;
    /** Turns nearly all rows away without a search, as an open index is scanned whole. */
    private final BitSet filter = new BitSet();

    KeyProbe(KeyTable table, LongStream keys) {
        this.table = table;
        this.keys = keys.sorted().toArray();
        hashes().forEach(hash -> filter.set(hash & FILTER_MASK));
    }

    /** Sorts by hash and then by number. */
    static long pack(int hash, int number) {
        return ((long) hash << 32) | ((long) number - Integer.MIN_VALUE);
    }

    IntStream hashes() {
        return Arrays.stream(keys).mapToInt(key -> (int) (key >> 32));
    }

    /** Adds the positions of the matching rows among the first {@code length} ints. */
    void scan(int[] rows, int length, Set<Integer> positions) {
        int width = table.width;
        boolean ranged = table == KeyTable.IDS;
        for (int at = 0; at < length && keys.length > 0; at += width) {
            if (filter.get(rows[at] & FILTER_MASK)
                    && covers(rows[at], ranged ? rows[at + 1] : 0, ranged ? rows[at + 2] : 0)) {
                positions.add(rows[at + width - 1]);
            }
        }
    }

    private boolean covers(int hash, int lowest, int highest) {
        int found = Arrays.binarySearch(keys, pack(hash, lowest));
        int first = found >= 0 ? found : ~found;
        return first < keys.length && keys[first] <= pack(hash, highest);
    }
}
