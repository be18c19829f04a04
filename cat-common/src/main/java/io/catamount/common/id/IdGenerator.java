package io.catamount.common.id;

import io.catamount.common.time.Clock;
import java.util.function.LongConsumer;

/**
 * Snowflake ids that keep rising through restarts and clock steps. Safe for any thread.
 *
 * <pre>
 * 0 | node (10 bits) | milliseconds since 2020-05-02T16:00Z (41) | sequence (12)
 * </pre>
 *
 * Time and sequence are one counter, which the clock only seeds. Ranges of it are reserved durably before use, so
 * a restart resumes above every id given out, wherever the clock stands.
 */
public final class IdGenerator {
    public static final int MAX_NODE = 1023;

    private static final long EPOCH_MILLIS = 1_588_435_200_000L;
    private static final int SEQUENCE_BITS = 12;
    private static final int COUNTER_BITS = 41 + SEQUENCE_BITS;
    private static final long RESERVATION = 1L << 24;

    private final long nodeBits;
    private final LongConsumer saveHighWater;
    private long counter;
    private long highWater;

    /**
     * Resumes after an earlier run.
     *
     * @param highWater the last value given to {@code saveHighWater} for this node, or 0
     * @param saveHighWater stores its argument durably, or throws
     */
    public IdGenerator(int node, Clock clock, long highWater, LongConsumer saveHighWater) {
        if (node < 0 || node > MAX_NODE) {
            throw new IllegalArgumentException("node must be from 0 to " + MAX_NODE + ", not " + node);
        }
        this.nodeBits = (long) node << COUNTER_BITS;
        this.saveHighWater = saveHighWater;
        this.counter = Math.max(highWater, (clock.millis() - EPOCH_MILLIS) << SEQUENCE_BITS);
        this.highWater = counter;
    }

    public synchronized long next() {
        if (counter == highWater) {
            saveHighWater.accept(highWater + RESERVATION);
            highWater += RESERVATION;
        }
        return nodeBits | (++counter & ((1L << COUNTER_BITS) - 1));
    }
}
