package io.catamount.consumer.internal.records;

import java.util.Arrays;

/** Numbers by a long, in flat arrays. For one thread. */
public final class CodeMap {
    public static final int ABSENT = -1;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private long[] codes = new long[8];

    /** Each number plus one, so that zero is a free slot. */
    private int[] numbers = new int[8];

    private int size;

    public int get(long code) {
        return numbers[slotOf(code)] - 1;
    }

    /** It keeps its arrays unless they were mostly empty, so that clearing costs no more than filling did. */
    public void clear() {
        if (codes.length > 1_024 + 64L * size) {
            codes = new long[8];
            numbers = new int[8];
        } else if (size > 0) {
            Arrays.fill(numbers, 0);
        }
        size = 0;
    }

    public void add(long code, int number) {
        if (++size * 2 > codes.length) {
            long[] oldCodes = codes;
            int[] oldNumbers = numbers;
            codes = new long[4 * oldCodes.length];
            numbers = new int[codes.length];
            for (int old = 0; old < oldCodes.length; old++) {
                if (oldNumbers[old] != 0) {
                    put(oldCodes[old], oldNumbers[old]);
                }
            }
        }
        put(code, number + 1);
    }

    private void put(long code, int stored) {
        int slot = slotOf(code);
        codes[slot] = code;
        numbers[slot] = stored;
    }

    private int slotOf(long code) {
        int mask = codes.length - 1;
        int slot = (int) (((code ^ (code >>> 29)) * MIX) >>> Long.numberOfLeadingZeros(mask));
        while (codes[slot] != code && numbers[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
