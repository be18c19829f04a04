package io.catamount.common.window;

import io.catamount.common.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Counts in a sliding window, with as much history behind it as is asked for. Safe for any thread.
 *
 * <p>The window is the running bucket and those before it that began less than an interval ago. So it spans between an
 * interval less one bucket and a whole one, and a limit is exact only to a bucket: give limits many. Window and history
 * are one ring, so a call is written once.
 *
 * <p>Passes can be <i>booked</i> in a bucket to come, and count in the window from when that begins.
 */
public final class ArrayMetric {
    /** The answer when no wait would help. */
    public static final long REFUSED = -1;

    private final WindowClock clock;
    private final int intervalMillis;
    private final LeapArray<MetricBucket> ring;
    private volatile @Nullable LeapArray<MetricBucket> bookings;

    /** A window of so many buckets, with no history. */
    public ArrayMetric(int sampleCount, int intervalMillis, Clock clock) {
        this(sampleCount, intervalMillis, 1, clock);
    }

    public ArrayMetric(int sampleCount, int intervalMillis, int intervalsKept, Clock clock) {
        if (sampleCount < 1 || intervalMillis % sampleCount != 0) {
            throw new IllegalArgumentException(
                    intervalMillis + " ms cannot be cut into " + sampleCount + " equal buckets");
        }
        this.clock = WindowClock.of(clock);
        this.intervalMillis = intervalMillis;
        this.ring = new LeapArray<>(
                Math.multiplyExact(sampleCount, intervalsKept), intervalMillis / sampleCount, MetricBucket::new);
    }

    /** The source of all times here. */
    public WindowClock clock() {
        return clock;
    }

    public int bucketMillis() {
        return ring.bucketMillis();
    }

    /** The length of window and history together. */
    public long keptMillis() {
        return ring.spanMillis();
    }

    /** Where the window begins at this time. */
    public long windowStart(long nowMillis) {
        return ring.startOf(nowMillis) + ring.bucketMillis() - intervalMillis;
    }

    public void add(MetricEvent event, long amount) {
        bucketAt(clock.millis()).add(event, amount);
    }

    /** The bucket to write to for a time that is still kept, and not ahead of the {@link #clock}. */
    public MetricBucket bucketAt(long timeMillis) {
        return ring.currentWindow(timeMillis).value();
    }

    /** The total in the window. Passes include those booked for it. */
    public long sum(MetricEvent event) {
        long from = windowStart(clock.millis());
        long to = from + intervalMillis;
        return event == MetricEvent.PASS ? passes(from, to) : sum(ring, event, from, to);
    }

    /** Adds up the buckets that begin in the half-open range, without bookings. */
    public void collect(long fromMillis, long toMillis, MetricBucket into) {
        for (long start = firstStart(fromMillis); start < toMillis; start += ring.bucketMillis()) {
            MetricBucket bucket = ring.valueAt(start);
            if (bucket != null) {
                into.addAll(bucket);
            }
        }
    }

    /**
     * Adds the passes unless they would take the window over the limit. Check and addition are one step, so callers of
     * this and {@link #tryBorrow} never overshoot together.
     */
    public boolean tryPass(int count, double limit) {
        return tryBorrow(count, limit, 0) == 0;
    }

    /**
     * Passes now and returns 0, or else books the passes in the first bucket that has room and returns the milliseconds
     * until it begins, which are fewer than {@code maxWaitMillis}; or changes nothing and returns {@link #REFUSED}.
     */
    public synchronized long tryBorrow(int count, double limit, long maxWaitMillis) {
        long now = clock.millis();
        long from = windowStart(now);
        // Bookings ahead count too: this bucket will still be in their window.
        if ((double) (passes(from, from + intervalMillis) + waiting(now) + count) <= limit) {
            bucketAt(now).add(MetricEvent.PASS, count);
            return 0;
        }
        long wait = waitForRoom(now, count, limit, maxWaitMillis);
        if (wait != REFUSED) {
            book(now + wait, count);
            bucketAt(now).add(MetricEvent.OCCUPIED_PASS, count);
        }
        return wait;
    }

    /** The milliseconds until a later bucket has room for the passes, or {@link #REFUSED}. It reserves nothing. */
    public long waitForRoom(long nowMillis, int count, double limit, long maxWaitMillis) {
        long from = windowStart(nowMillis);
        long end = from + intervalMillis;
        long taken = passes(from, end) + waiting(nowMillis) + count;
        for (long leaving = from; leaving < end; leaving += ring.bucketMillis()) {
            long wait = leaving + intervalMillis - nowMillis;
            if (wait >= maxWaitMillis) {
                break;
            }
            taken -= passes(leaving, leaving + 1);
            if ((double) taken <= limit) {
                return wait;
            }
        }
        return REFUSED;
    }

    /** Books passes for a time at most one interval ahead. One that has gone by means now. */
    public synchronized void book(long timeMillis, int count) {
        long now = clock.millis();
        if (ring.startOf(timeMillis) > now + intervalMillis) {
            throw new IllegalArgumentException(
                    "cannot book " + (timeMillis - now) + " ms ahead in a window of " + intervalMillis + " ms");
        }
        LeapArray<MetricBucket> booked = bookings;
        if (booked == null) {
            booked = new LeapArray<>(2 * intervalMillis / bucketMillis(), bucketMillis(), MetricBucket::new);
            bookings = booked;
        }
        booked.currentWindow(Math.max(now, timeMillis)).value().add(MetricEvent.PASS, count);
    }

    /** The passes booked in buckets that begin after this time. */
    public long waiting(long nowMillis) {
        return booked(nowMillis + 1, nowMillis + 1 + intervalMillis);
    }

    /** The passes booked in buckets that begin in the half-open range. */
    public long booked(long fromMillis, long toMillis) {
        LeapArray<MetricBucket> booked = bookings;
        return booked == null ? 0 : sum(booked, MetricEvent.PASS, fromMillis, toMillis);
    }

    public synchronized void cancelBookings() {
        bookings = null;
    }

    private long passes(long from, long to) {
        return sum(ring, MetricEvent.PASS, from, to) + booked(from, to);
    }

    private long sum(LeapArray<MetricBucket> buckets, MetricEvent event, long from, long to) {
        long sum = 0;
        for (long start = firstStart(from); start < to; start += ring.bucketMillis()) {
            MetricBucket bucket = buckets.valueAt(start);
            sum += bucket == null ? 0 : bucket.get(event);
        }
        return sum;
    }

    private long firstStart(long from) {
        return ring.startOf(from + ring.bucketMillis() - 1);
    }
}
