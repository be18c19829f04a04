package io.catamount.otlp.internal.intake;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The place in the log from which the next start must read, to find again what OTLP's intake holds in memory. */
final class ReplayPosition {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayPosition.class);
    private static final String COLLECTION = "otlp";
    private static final String KEY = "bookmark";
    private static final int FORMAT = 1;
    private static final long STEP_MILLIS = 10_000;

    private final DocumentCollection<LogPosition> saved;

    /** All that arrived after a time lies after its place. The first place is the saved one. */
    private final NavigableMap<Long, LogPosition> places = new TreeMap<>();

    private boolean unsaved;

    ReplayPosition(Store store) throws NewerFormatException {
        DocumentCollection.claimFormat(store, COLLECTION + "-format", FORMAT);
        saved = new DocumentCollection<>(store, COLLECTION, LogPosition.class);
        saved.all().forEach(place -> places.put(Long.MIN_VALUE, place));
    }

    Optional<LogPosition> place() {
        return Optional.ofNullable(places.firstEntry()).map(Map.Entry::getValue);
    }

    /** Call it before anything is logged that the next start would need. */
    void hold(LogPosition end) {
        if (places.isEmpty()) {
            places.put(Long.MIN_VALUE, end);
            unsaved = true;
        }
        try {
            if (unsaved) {
                saved.put(KEY, places.firstEntry().getValue());
                unsaved = false;
            }
        } catch (StoreException e) {
            // Intake must go on while the store is down. The next request tries again.
            LOG.debug("The bookmark is not saved", e);
        }
    }

    /** Lets go of what arrived before the given time. All that follows from that must be durable. */
    void advance(long neededMillis, long nowMillis, LogPosition end) {
        if (places.size() > 1 && places.lastKey() > nowMillis) {
            // The clock has gone back, and a place dated in the future would hold the bookmark until then.
            LogPosition first = places.firstEntry().getValue();
            places.clear();
            places.put(Long.MIN_VALUE, first);
        }
        if (places.isEmpty() || (places.size() > 1 && nowMillis - places.lastKey() < STEP_MILLIS)) {
            return;
        }
        places.put(nowMillis, end);
        Map.Entry<Long, LogPosition> needed = places.lowerEntry(Math.min(neededMillis, nowMillis));
        if (needed != null && needed.getKey() > places.firstKey()) {
            saved.put(KEY, needed.getValue());
            places.headMap(needed.getKey()).clear();
        }
    }

    void release() {
        if (!places.isEmpty()) {
            saved.delete(KEY);
            places.clear();
        }
    }
}
