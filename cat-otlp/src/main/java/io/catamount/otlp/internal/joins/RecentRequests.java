package io.catamount.otlp.internal.joins;

import io.catamount.common.block.Label;
import org.jspecify.annotations.Nullable;

/**
 * The request of each of about the last 250,000 spans, for children that outlive it. Every span passes through here, so it is
 * a fixed table whose sets each forget their oldest, and makes no garbage.
 */
final class RecentRequests {
    private static final int WAYS = 8;
    private static final int MOST_SET_BITS = 15;
    private static final int SET_BYTES = WAYS * 12;

    private final int setBits;

    /** Made when first needed, as most servers never get OTLP. */
    private long[] keys = new long[0];

    private @Nullable Label[] requests = new Label[0];
    private byte[] turns = new byte[0];

    /** It remembers fewer spans if they would take more heap than this. */
    RecentRequests(long heapBytes) {
        setBits =
                Math.min(MOST_SET_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(2, heapBytes / SET_BYTES)));
    }

    void add(long key, Label request) {
        if (keys.length == 0) {
            keys = new long[WAYS << setBits];
            requests = new Label[keys.length];
            turns = new byte[1 << setBits];
        }
        int set = setOf(key);
        int slot = set * WAYS + (turns[set]++ & (WAYS - 1));
        keys[slot] = key;
        requests[slot] = request;
    }

    @Nullable
    Label find(long key) {
        for (int slot = setOf(key) * WAYS, end = Math.min(keys.length, slot + WAYS); slot < end; slot++) {
            if (keys[slot] == key) {
                return requests[slot];
            }
        }
        return null;
    }

    private int setOf(long key) {
        return (int) (key >>> (Long.SIZE - setBits));
    }
}
