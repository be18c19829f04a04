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
 * <p>Entries lie end to end in the form that a block stores. Hashing and comparing go eight bytes at a time, and the
 * hash has a random seed, so that no fixed set of names can be made to collide.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class Dictionary {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final ByteSink entries = new ByteSink();
    private ByteBuffer entryWords = wordsOf(entries.array());
    private ByteBuffer inputWords = entryWords;

    /** Open addressing. Each slot is an entry's number plus one, or zero. */
    private int[] slots = new int[256];

    private int[] starts = new int[64];
    private int[] ends = new int[64];
    private int[] hashes = new int[64];
    private int size;

    int size() {
        return size;
    }

    ByteSink entries() {
        return entries;
    }

    ByteSource entry(int number) {
        return new ByteSource(entries.array(), starts[number], ends[number]);
    }

    int intern(byte[] input, int from, int to) {
        if (inputWords.array() != input) {
            inputWords = wordsOf(input);
        }
        int hash = hash(input, from, to);
        int mask = slots.length - 1;
        for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
            int number = slots[slot] - 1;
            if (number < 0) {
                return add(input, from, to, hash, slot);
            }
            if (hashes[number] == hash && matches(number, input, from, to)) {
                return number;
            }
        }
    }

    /** Forgets the newest entries. Taking them out in reverse leaves every older probe sequence whole. */
    void truncate(int newSize) {
        int mask = slots.length - 1;
        for (; size > newSize; size--) {
            int slot = hashes[size - 1] & mask;
            while (slots[slot] != size) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = 0;
        }
        entries.truncate(size == 0 ? 0 : ends[size - 1]);
    }

    private int hash(byte[] input, int from, int to) {
        long hash = seed + (to - from);
        if (to - from < Long.BYTES) {
            long word = 0;
            for (int at = from; at < to; at++) {
                word = (word << 8) | (input[at] & 0xFF);
            }
            hash = mix(hash, word);
        } else {
            for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
                hash = mix(hash, inputWords.getLong(at));
            }
            hash = mix(hash, inputWords.getLong(to - Long.BYTES));
        }
        return (int) ((hash * MIX) >>> 32);
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * MIX;
        return product ^ (product >>> 29);
    }

    private boolean matches(int number, byte[] input, int from, int to) {
        int start = starts[number];
        int length = to - from;
        if (ends[number] - start != length) {
            return false;
        }
        long difference = 0;
        if (length < Long.BYTES) {
            byte[] stored = entries.array();
            for (int i = 0; i < length; i++) {
                difference |= stored[start + i] ^ input[from + i];
            }
            return difference == 0;
        }
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            difference |= entryWords.getLong(start + i) ^ inputWords.getLong(from + i);
        }
        return difference == 0 && entryWords.getLong(start + last) == inputWords.getLong(from + last);
    }

    private int add(byte[] input, int from, int to, int hash, int slot) {
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, size * 2);
            ends = Arrays.copyOf(ends, size * 2);
            hashes = Arrays.copyOf(hashes, size * 2);
        }
        entries.writeSized(input, from, to);
        if (entryWords.array() != entries.array()) {
            entryWords = wordsOf(entries.array());
        }
        ends[size] = entries.size();
        starts[size] = entries.size() - (to - from);
        hashes[size] = hash;
        slots[slot] = ++size;
        if (size * 4 > slots.length) {
            rehash();
        }
        return size - 1;
    }

    private void rehash() {
        slots = new int[slots.length * 2];
        int mask = slots.length - 1;
        for (int number = 0; number < size; number++) {
            int slot = hashes[number] & mask;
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
