package io.catamount.store.internal;

import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A store of any of the three modes: beside what the engine needs, it can be exported, loaded and probed. */
public interface PortableStore extends Store {
    Duration PROBE_INTERVAL = Duration.ofSeconds(1);

    /** One document, without reading the rest of its collection. */
    Optional<String> get(String collection, String key);

    /** Visits all that the store held at one moment, while others go on writing. */
    void export(Consumer<StoreItem> visitor);

    /** Adds items that it does not have yet. */
    void load(List<StoreItem> items);

    /** Removes everything. */
    void erase();

    /** Throws a {@code StoreException} unless it takes a write and would keep it. For one thread at a time. */
    void probe();

    /** Why it is down: it cannot be reached, or the last {@link #probe} failed or hangs. It does not wait. */
    Optional<String> problem();

    /** What is risky about the way that its server is set up. */
    List<String> warnings();
}
