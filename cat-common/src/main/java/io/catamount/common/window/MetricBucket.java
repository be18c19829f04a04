package io.catamount.common.window;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A total for each {@link MetricEvent}, and the shortest duration. Safe for any thread.
 *
 * <p>A server holds half a million of these, so the totals start as plain fields, 56 bytes in all. Only when two threads
 * collide on one, or it outgrows its field, does the bucket get adders, which take all that follows.
 */
public final class MetricBucket {
    private static final AtomicIntegerFieldUpdater<MetricBucket> PASSES =
            AtomicIntegerFieldUpdater.newUpdater(MetricBucket.class, "passes");
    private static final AtomicIntegerFieldUpdater<MetricBucket> BLOCKS =
            AtomicIntegerFieldUpdater.newUpdater(MetricBucket.class, "blocks");
    private static final AtomicIntegerFieldUpdater<MetricBucket> EXCEPTIONS =
            AtomicIntegerFieldUpdater.newUpdater(MetricBucket.class, "exceptions");
    private static final AtomicIntegerFieldUpdater<MetricBucket> SUCCESSES =
            AtomicIntegerFieldUpdater.newUpdater(MetricBucket.class, "successes");
    private static final AtomicLongFieldUpdater<MetricBucket> RT =
            AtomicLongFieldUpdater.newUpdater(MetricBucket.class, "rtMicros");
    private static final AtomicLongFieldUpdater<MetricBucket> BUSY =
            AtomicLongFieldUpdater.newUpdater(MetricBucket.class, "busyMicros");
    private static final AtomicLongFieldUpdater<MetricBucket> MIN_RT =
            AtomicLongFieldUpdater.newUpdater(MetricBucket.class, "minRtBelowMax");
    private static final int EVENTS = MetricEvent.values().length;

    private volatile int passes;
    private volatile int blocks;
    private volatile int exceptions;
    private volatile int successes;
    private volatile long rtMicros;
    private volatile long busyMicros;

    /** Counted down from {@code Long.MAX_VALUE}, so that a new bucket's zero means none. */
    private volatile long minRtBelowMax;

    private volatile LongAdder @Nullable [] adders;

    @SuppressWarnings("EnumOrdinal") // An EnumMap would be one more object to reach on every write.
    public void add(MetricEvent event, long amount) {
        LongAdder[] spread = adders;
        if (spread != null) {
            spread[event.ordinal()].add(amount);
        } else if (amount != 0 && !addToField(event, amount)) {
            spread()[event.ordinal()].add(amount);
        }
    }

    /** Compares rather than switches, which lets the compiler drop all but one branch for a constant event. */
    private boolean addToField(MetricEvent event, long amount) {
        if (event == MetricEvent.PASS) {
            return tryAdd(PASSES, passes, amount);
        } else if (event == MetricEvent.SUCCESS) {
            return tryAdd(SUCCESSES, successes, amount);
        } else if (event == MetricEvent.RT) {
            return tryAdd(RT, rtMicros, amount);
        } else if (event == MetricEvent.BUSY) {
            return tryAdd(BUSY, busyMicros, amount);
        } else if (event == MetricEvent.EXCEPTION) {
            return tryAdd(EXCEPTIONS, exceptions, amount);
        }
        return event == MetricEvent.BLOCK && tryAdd(BLOCKS, blocks, amount);
    }

    private boolean tryAdd(AtomicIntegerFieldUpdater<MetricBucket> field, int seen, long amount) {
        long sum = seen + amount;
        return sum == (int) sum && field.compareAndSet(this, seen, (int) sum);
    }

    private boolean tryAdd(AtomicLongFieldUpdater<MetricBucket> field, long seen, long amount) {
        return field.compareAndSet(this, seen, seen + amount);
    }

    private synchronized LongAdder[] spread() {
        LongAdder[] spread = adders;
        if (spread == null) {
            spread = new LongAdder[EVENTS];
            Arrays.setAll(spread, event -> new LongAdder());
            adders = spread;
        }
        return spread;
    }

    /** Adds completed calls: how many, their durations together, and the shortest of them. */
    public void addCompleted(long calls, long sumMicros, long minMicros) {
        add(MetricEvent.SUCCESS, calls);
        add(MetricEvent.RT, sumMicros);
        lowerMinRt(Long.MAX_VALUE - Math.max(0, minMicros));
    }

    private void lowerMinRt(long belowMax) {
        long seen = minRtBelowMax;
        while (belowMax > seen && !MIN_RT.compareAndSet(this, seen, belowMax)) {
            seen = minRtBelowMax;
        }
    }

    public void addAll(MetricBucket other) {
        for (MetricEvent event : MetricEvent.values()) {
            add(event, other.get(event));
        }
        lowerMinRt(other.minRtBelowMax);
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(MetricEvent event) {
        LongAdder[] spread = adders;
        return field(event) + (spread == null ? 0 : spread[event.ordinal()].sum());
    }

    private long field(MetricEvent event) {
        switch (event) {
            case PASS:
                return passes;
            case BLOCK:
                return blocks;
            case EXCEPTION:
                return exceptions;
            case SUCCESS:
                return successes;
            case RT:
                return rtMicros;
            case BUSY:
                return busyMicros;
            default:
                return 0;
        }
    }

    /** The shortest duration, or 0 if no call has completed. */
    public long minRtMicros() {
        long belowMax = minRtBelowMax;
        return belowMax == 0 ? 0 : Long.MAX_VALUE - belowMax;
    }
}
