package io.catamount.common.block;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers byte strings in the order they are first seen, without making an object for any of them.
 *
 * <p>A lookup runs for every span, and a loop over a name's bytes would end in a mispredicted branch each time. So a
 * name is taken as four words, overlapping if it is short, which cover all of it up to 32 bytes; only the middle of a
 * longer one needs a loop. The hash has a random seed, so that no fixed set of names can be made to collide.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class Dictionary {
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final int WORD = Long.BYTES;
    private static final int MIDDLE_START = 3 * WORD;

    // An entry's record: its four words, its length, where its bytes end, and its hash.
    private static final int LENGTH = 4;
    private static final int END = 5;
    private static final int HASH = 6;
    private static final int RECORD = 8;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long secondSeed = ThreadLocalRandom.current().nextLong();
    private final long thirdSeed = ThreadLocalRandom.current().nextLong();
    private final long lastSeed = ThreadLocalRandom.current().nextLong();

    /** The entries end to end, in the form that a block stores. */
    private final ByteSink entries = new ByteSink();

    private ByteBuffer entryWords = wordsOf(entries.array());
    private ByteBuffer inputWords = entryWords;

    /** Open addressing. Each slot is an entry's number plus one, or zero. */
    private int[] slots = new int[256];

    private long[] records = new long[32 * RECORD];
    private int size;

    int size() {
        return size;
    }

    ByteSink entries() {
        return entries;
    }

    ByteSource entry(int number) {
        return new ByteSource(entries.array(), field(number, END) - field(number, LENGTH), field(number, END));
    }

    int intern(byte[] input, int from, int to) {
        if (inputWords.array() != input) {
            inputWords = wordsOf(input);
        }
        int length = to - from;
        long first;
        long second = 0;
        long third = 0;
        long last = 0;
        if (length < WORD) {
            first = shortWord(input, from, to);
        } else {
            ByteBuffer words = inputWords;
            first = words.getLong(from);
            second = words.getLong(Math.min(from + WORD, to - WORD));
            third = words.getLong(Math.min(from + 2 * WORD, to - WORD));
            last = words.getLong(to - WORD);
        }
        boolean hasMiddle = length > MIDDLE_START + WORD;
        // Side by side rather than in a chain, so that the multiplications overlap.
        long mixed = mix(hasMiddle ? hashMiddle(from, to) : seed + length, first)
                + mix(secondSeed, second)
                + mix(thirdSeed, third)
                + mix(lastSeed, last);
        int hash = (int) ((mixed * MIX) >>> 32);
        int mask = slots.length - 1;
        for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
            int number = slots[slot] - 1;
            if (number < 0) {
                int added = add(input, from, to, hash, slot) * RECORD;
                records[added] = first;
                records[added + 1] = second;
                records[added + 2] = third;
                records[added + 3] = last;
                return size - 1;
            }
            long[] known = records;
            int at = number * RECORD;
            long difference = (known[at] ^ first) | (known[at + 1] ^ second) | (known[at + 2] ^ third);
            if ((difference | (known[at + 3] ^ last) | (known[at + LENGTH] ^ length)) == 0
                    && (!hasMiddle || middleMatches(number, from, length))) {
                return number;
            }
        }
    }

    /** Forgets the newest entries. Taking them out in reverse leaves every older probe sequence whole. */
    void truncate(int newSize) {
        int mask = slots.length - 1;
        for (; size > newSize; size--) {
            int slot = field(size - 1, HASH) & mask;
            while (slots[slot] != size) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = 0;
        }
        entries.truncate(size == 0 ? 0 : field(size - 1, END));
    }

    private static long shortWord(byte[] input, int from, int to) {
        long word = 0;
        for (int at = from; at < to; at++) {
            word = (word << 8) | (input[at] & 0xFF);
        }
        return word;
    }

    private long hashMiddle(int from, int to) {
        long hash = seed + (to - from);
        for (int at = from + MIDDLE_START; at < to - WORD; at += WORD) {
            hash = mix(hash, inputWords.getLong(at));
        }
        return hash;
    }

    private boolean middleMatches(int number, int from, int length) {
        int start = field(number, END) - length;
        long difference = 0;
        for (int i = MIDDLE_START; i < length - WORD; i += WORD) {
            difference |= entryWords.getLong(start + i) ^ inputWords.getLong(from + i);
        }
        return difference == 0;
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * MIX;
        return product ^ (product >>> 29);
    }

    private int field(int number, int field) {
        return (int) records[number * RECORD + field];
    }

    private int add(byte[] input, int from, int to, int hash, int slot) {
        if (size * RECORD == records.length) {
            records = Arrays.copyOf(records, records.length * 2);
        }
        entries.writeSized(input, from, to);
        if (entryWords.array() != entries.array()) {
            entryWords = wordsOf(entries.array());
        }
        records[size * RECORD + LENGTH] = (long) to - from;
        records[size * RECORD + END] = entries.size();
        records[size * RECORD + HASH] = hash;
        slots[slot] = ++size;
        if (size * 8 > slots.length) {
            rehash();
        }
        return size - 1;
    }

    private void rehash() {
        slots = new int[slots.length * 2];
        int mask = slots.length - 1;
        for (int number = 0; number < size; number++) {
            int slot = field(number, HASH) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = number + 1;
        }
    }

    private static ByteBuffer wordsOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
