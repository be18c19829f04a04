package io.catamount.consumer.internal.retention;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** How far back reports still reach, once something has been removed. Safe for any thread. */
public final class RetentionWatermarks {
    public static final String COLLECTION = "horizons";

    /** How long a watermark must lie in the future before it, and not the clock, is taken to be wrong for good. */
    private static final long DOUBT_MILLIS = TimeUnit.DAYS.toMillis(1);

    private final Store store;
    private final Clock clock;
    private final Map<Resolution, Long> millis = new ConcurrentHashMap<>();

    /** For each watermark that lies in the future, the time from which reports are there again. */
    private final Map<Resolution, Long> resumedMillis = new ConcurrentHashMap<>();

    private volatile OptionalLong lastKnownOldest = OptionalLong.empty();
    private final LongAccumulator oldestReceivedMillis = new LongAccumulator(Math::min, Long.MAX_VALUE);

    public RetentionWatermarks(Store store, Clock clock) {
        this.store = store;
        this.clock = clock;
        reload();
    }

    /** Another server of a cluster may have moved them. */
    public void reload() {
        store.list(COLLECTION).forEach((key, value) -> millis.put(Resolution.valueOf(key), Long.parseLong(value)));
    }

    /** Slices before this time have been removed. A clock that was ahead cannot have removed what is counted since. */
    public long of(Resolution resolution) {
        long stored = stored(resolution);
        long now = clock.millis();
        if (stored <= now) {
            resumedMillis.remove(resolution);
            return stored;
        }
        long resumed = resumedMillis.computeIfAbsent(
                resolution, same -> Math.min(now, store.oldest(resolution).orElse(now)));
        return Resolution.HOUR.floor(Math.min(now, resumed));
    }

    private long stored(Resolution resolution) {
        return millis.getOrDefault(resolution, Long.MIN_VALUE);
    }

    /** Stores what {@link #of} answers, before the clock reaches a wrong watermark and that hides reports again. */
    private void lowerIfInFuture(Resolution resolution) {
        long inForce = of(resolution);
        long now = clock.millis();
        if (inForce < stored(resolution) && (now - inForce > DOUBT_MILLIS || stored(resolution) - now < DOUBT_MILLIS)) {
            save(resolution, inForce);
        }
    }

    private void save(Resolution resolution, long watermarkMillis) {
        store.put(COLLECTION, resolution.name(), Long.toString(watermarkMillis));
        millis.put(resolution, watermarkMillis);
    }

    /** Late trees are in reports before a checkpoint stores them. */
    public void noteReceived(long treeMillis) {
        oldestReceivedMillis.accumulate(treeMillis);
    }

    /** When the oldest report begins, stored or not, or else the minute in which the server started. */
    public long recordsBegin(long startedMillis) {
        try {
            lastKnownOldest = oldestMillis();
        } catch (StoreException e) {
            // Reports say that the store is down, and this must not keep anybody from seeing that.
        }
        long unsaved = Math.min(startedMillis, oldestReceivedMillis.get());
        return Math.min(Resolution.MINUTE.floor(unsaved), lastKnownOldest.orElse(Long.MAX_VALUE));
    }

    /** When the oldest stored report begins: to the minute while its minutes are kept, and otherwise to the hour. */
    private OptionalLong oldestMillis() {
        OptionalLong hour = store.oldest(Resolution.HOUR);
        OptionalLong minute = store.oldest(Resolution.MINUTE);
        return minute.isPresent() && Resolution.HOUR.floor(minute.getAsLong()) <= hour.orElse(Long.MAX_VALUE)
                ? minute
                : hour;
    }

    /** Removes older slices, having first recorded that they are going. False if there were none. */
    public synchronized boolean expire(Resolution resolution, long beforeMillis) {
        lowerIfInFuture(resolution);
        if (store.oldest(resolution).orElse(Long.MAX_VALUE) >= beforeMillis) {
            return false;
        }
        if (beforeMillis > stored(resolution)) {
            save(resolution, beforeMillis);
        }
        store.expire(resolution, beforeMillis);
        if (resolution == Resolution.HOUR) {
            store.expire(Resolution.DAY, beforeMillis);
        }
        return true;
    }
}
