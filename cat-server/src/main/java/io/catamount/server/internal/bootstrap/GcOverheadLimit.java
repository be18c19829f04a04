package io.catamount.server.internal.bootstrap;

import io.catamount.common.time.Clock;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Tells when a heap is as good as full. The parallel collector gives up by itself, but the serial one goes on for as long as each
 * collection frees a little. For one thread.
 */
public final class GcOverheadLimit {
    public static final Duration INTERVAL = Duration.ofSeconds(10);

    private static final int MAX_PERCENT = 85;

    /** Each must be over the limit, as a process that is frozen during a collection spoils one however long it lasts. */
    private static final int INTERVALS = 6;

    private final LongSupplier collectingMillis;
    private final Clock clock;
    private long lastCollectingMillis;
    private long lastNanos;
    private int intervalsOver;

    GcOverheadLimit(LongSupplier collectingMillis, Clock clock) {
        this.collectingMillis = collectingMillis;
        this.clock = clock;
        lastCollectingMillis = collectingMillis.getAsLong();
        lastNanos = clock.nanos();
    }

    /** Under any other collector it is never exceeded. */
    public static GcOverheadLimit ofSerialCollector(Clock clock) {
        List<GarbageCollectorMXBean> full = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> collector.getName().equals("MarkSweepCompact"))
                .toList();
        return new GcOverheadLimit(
                () -> full.stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                        .sum(),
                clock);
    }

    /** Call it after each {@link #INTERVAL}. */
    public boolean isExceeded() {
        long collecting = collectingMillis.getAsLong();
        long nanos = clock.nanos();
        boolean over = 100 * (collecting - lastCollectingMillis)
                > MAX_PERCENT * TimeUnit.NANOSECONDS.toMillis(nanos - lastNanos);
        intervalsOver = over ? intervalsOver + 1 : 0;
        lastCollectingMillis = collecting;
        lastNanos = nanos;
        return intervalsOver >= INTERVALS;
    }
}
