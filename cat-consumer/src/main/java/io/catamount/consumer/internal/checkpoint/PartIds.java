package io.catamount.consumer.internal.checkpoint;

import io.catamount.common.id.IdGenerator;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;

/** The ids of reports' parts. The store remembers how far they have gone, so a clock that steps back repeats none. */
public final class PartIds {
    private static final String COLLECTION = "id-high-water";

    private PartIds() {}

    public static IdGenerator of(int node, Store store, Clock clock) {
        String key = Integer.toString(node);
        long highWater = Long.parseLong(store.list(COLLECTION).getOrDefault(key, "0"));
        return new IdGenerator(node, clock, highWater, mark -> store.put(COLLECTION, key, Long.toString(mark)));
    }
}
