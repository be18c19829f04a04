package io.catamount.otlp.internal.intake;

import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.store.StoreException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The position in the log from which the next start must replay, to restore what {@link OtlpIntake} holds in memory. */
public final class ReplayPosition {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayPosition.class);
    private static final long STEP_MILLIS = 10_000;

    /** Keeps the position between runs. Failures are {@link StoreException}s. */
    public interface Storage {
        Optional<LogPosition> load();

        /** Null if there is nothing to replay. */
        void save(@Nullable LogPosition position);
    }

    private final Storage storage;
    /** All that arrived after a time lies after its position. The first position is the saved one. */
    private final NavigableMap<Long, LogPosition> positions = new TreeMap<>();

    private boolean unsaved;

    ReplayPosition(Storage storage) {
        this.storage = storage;
        storage.load().ifPresent(saved -> positions.put(Long.MIN_VALUE, saved));
    }

    Optional<LogPosition> get() {
        return Optional.ofNullable(positions.firstEntry()).map(Map.Entry::getValue);
    }

    /** Call it before anything is logged that the next start would need. */
    void hold(LogPosition end) {
        if (positions.isEmpty()) {
            positions.put(Long.MIN_VALUE, end);
            unsaved = true;
        }
        try {
            if (unsaved) {
                storage.save(positions.firstEntry().getValue());
                unsaved = false;
            }
        } catch (StoreException e) {
            // Intake must go on while the store is down. The next request tries again.
            LOG.debug("OTLP's replay position is not saved", e);
        }
    }

    /** Moves past what arrived before {@code neededMillis}. The joins made from that must be durable. */
    void advance(long neededMillis, long nowMillis, LogPosition end) {
        if (positions.size() > 1 && positions.lastKey() > nowMillis) {
            // The clock has gone back, and a position dated in the future would hold the saved one back until then.
            LogPosition first = positions.firstEntry().getValue();
            positions.clear();
            positions.put(Long.MIN_VALUE, first);
        }
        if (positions.isEmpty() || (positions.size() > 1 && nowMillis - positions.lastKey() < STEP_MILLIS)) {
            return;
        }
        positions.put(nowMillis, end);
        Map.Entry<Long, LogPosition> needed = positions.lowerEntry(Math.min(neededMillis, nowMillis));
        if (needed != null && needed.getKey() > positions.firstKey()) {
            storage.save(needed.getValue());
            positions.headMap(needed.getKey()).clear();
        }
    }

    void release() {
        if (!positions.isEmpty()) {
            storage.save(null);
            positions.clear();
        }
    }
}
