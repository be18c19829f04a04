package io.catamount.consumer.internal.report;

import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** How far back reports still reach, once something has been removed. Safe for any thread. */
public final class Horizons {
    public static final String COLLECTION = "horizons";

    private final Store store;
    private final Map<Resolution, Long> millis = new ConcurrentHashMap<>();
    private volatile OptionalLong lastKnownOldest = OptionalLong.empty();

    public Horizons(Store store) {
        this.store = store;
        reload();
    }

    /** Another server of a cluster may have moved them. */
    public void reload() {
        store.list(COLLECTION).forEach((key, value) -> millis.put(Resolution.valueOf(key), Long.parseLong(value)));
    }

    /** Slices before this time have been removed. */
    public long of(Resolution resolution) {
        return millis.getOrDefault(resolution, Long.MIN_VALUE);
    }

    /** When the oldest report begins, or else the minute in which the server started, as the newest are not stored yet. */
    public long recordsBegin(long startedMillis) {
        try {
            lastKnownOldest = oldestMillis();
        } catch (StoreException e) {
            // Reports say that the store is down, and this must not keep anybody from seeing that.
        }
        return Math.min(Resolution.MINUTE.floor(startedMillis), lastKnownOldest.orElse(Long.MAX_VALUE));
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
        if (store.oldest(resolution).orElse(Long.MAX_VALUE) >= beforeMillis) {
            return false;
        }
        if (beforeMillis > of(resolution)) {
            store.put(COLLECTION, resolution.name(), Long.toString(beforeMillis));
            millis.put(resolution, beforeMillis);
        }
        store.expire(resolution, beforeMillis);
        if (resolution == Resolution.HOUR) {
            store.expire(Resolution.DAY, beforeMillis);
        }
        return true;
    }
}
