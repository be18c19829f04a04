package io.catamount.client.internal.flow;

import io.catamount.common.window.LeapArray;

/**
 * Lets in no more than the limit in any second, wherever that begins. A bucket leaves the window a second after its own
 * last call, rather than at a fixed time, so its 10 ms can only hold calls back and never let in too many.
 */
final class SlidingWindowLimiter implements Limiter {
    private static final int BUCKET_MILLIS = 10;
    private static final long MAX_BORROW = 500 * MILLI;

    /** The window, what can be borrowed, and the buckets that are only partly in either. */
    private final LeapArray<Passes> ring =
            new LeapArray<>((int) ((SECOND + MAX_BORROW) / MILLI / BUCKET_MILLIS) + 3, BUCKET_MILLIS, Passes::new);

    /** The calls from the oldest bucket on, borrowed ones included. */
    private long total;

    private long oldestMillis;
    private long nextExpiry;
    private long newest;

    private static final class Passes {
        int count;
        long last;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        if (now >= nextExpiry) {
            expire(now);
        }
        return (double) (total + 1) <= limit ? 0 : urgent ? waitForRoom(now, limit) : REFUSED;
    }

    private void expire(long now) {
        if (now - newest >= SECOND) {
            total = 0;
            oldestMillis = ring.startOf(now / MILLI);
        }
        for (; ; oldestMillis += BUCKET_MILLIS) {
            Passes passes = ring.valueAt(oldestMillis);
            nextExpiry = SECOND + (passes == null ? oldestMillis * MILLI : passes.last);
            if (now < nextExpiry) {
                return;
            }
            total -= passes == null ? 0 : passes.count;
        }
    }

    private long waitForRoom(long now, double limit) {
        long left = total;
        for (long start = oldestMillis; start * MILLI + SECOND < now + MAX_BORROW; start += BUCKET_MILLIS) {
            Passes passes = ring.valueAt(start);
            if (passes != null) {
                left -= passes.count;
                long wait = passes.last + SECOND - now;
                if ((double) (left + 1) <= limit) {
                    return wait < MAX_BORROW ? wait : REFUSED;
                }
            }
        }
        return REFUSED;
    }

    @Override
    public void take(long now, long wait) {
        Passes passes = ring.currentWindow((now + wait) / MILLI).value();
        passes.count++;
        passes.last = Math.max(passes.last, now + wait);
        newest = Math.max(newest, now + wait);
        total++;
    }
}
