package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The trees that this server has read from Kafka since it started, for {@code /metrics}. A partition's own totals would come and go
 * with it. Each owner notes in the store how far it has counted, so that the next one passes over what it reads again. Safe for any
 * thread.
 */
public final class ServerCounters {
    /** The owner after one that dies counts up to this much time's trees again. */
    public static final Duration SAVE_INTERVAL = Duration.ofSeconds(2);

    private static final String COLLECTION = "counter-offsets";

    private final Store store;
    private final String topicId;
    private final Map<Integer, Long> nextOffsets = new HashMap<>();
    private final Set<Integer> unsaved = new HashSet<>();

    /** Not this object's own lock, as a scrape must not wait for the store. */
    private final Object saving = new Object();

    private TreeTotals totals = TreeTotals.EMPTY;
    private long counted;

    public ServerCounters(Store store, String topicId) {
        this.store = store;
        this.topicId = topicId;
    }

    /** Call it before the partition is read. */
    void resume(int partition) {
        long saved = Long.parseLong(store.list(COLLECTION).getOrDefault(keyOf(partition), "0"));
        synchronized (this) {
            nextOffsets.merge(partition, saved, Math::max);
        }
    }

    /** Notes what one record has added to its partition's totals. */
    synchronized void add(int partition, long offset, TreeTotals before, TreeTotals after) {
        if (offset >= nextOffsets.getOrDefault(partition, 0L)) {
            totals = totals.plus(after.minus(before));
            nextOffsets.put(partition, offset + 1);
            unsaved.add(partition);
        }
    }

    /** Call it every {@link #SAVE_INTERVAL}, and before partitions are handed over. */
    public void save() {
        synchronized (saving) {
            takeUnsaved()
                    .forEach((partition, offset) -> store.put(COLLECTION, keyOf(partition), Long.toString(offset)));
        }
    }

    private synchronized Map<Integer, Long> takeUnsaved() {
        Map<Integer, Long> offsets = new HashMap<>(nextOffsets);
        offsets.keySet().retainAll(unsaved);
        unsaved.clear();
        return offsets;
    }

    private String keyOf(int partition) {
        return topicId + " " + partition;
    }

    /** No count but that of the pending trees ever falls. */
    synchronized EngineState.TreeCounts counts(long pendingInEngine) {
        counted = Math.max(counted, totals.accepted() - pendingInEngine);
        return new EngineState.TreeCounts(
                totals.total(),
                counted,
                totals.duplicates(),
                totals.refused(),
                totals.accepted() - counted,
                totals.refusedByReason());
    }
}
