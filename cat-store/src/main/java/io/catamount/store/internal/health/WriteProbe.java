package io.catamount.store.internal.health;

import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Finds out whether a store takes writes by making one, as each kind of server refuses them in ways of its own. */
public final class WriteProbe {
    public static final String COLLECTION = "probe";

    /** The write may have to wait for a checkpoint. */
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final HealthProbe probe;

    public WriteProbe(String label) {
        probe = new HealthProbe("the store " + label, TIMEOUT);
    }

    /** Throws if the write fails, or the store's own check before it. */
    public void run(Store store, Runnable check) {
        Optional<String> failure = probe.run(() -> {
            check.run();
            store.put(COLLECTION, "write", UUID.randomUUID().toString());
        });
        if (failure.isPresent()) {
            throw new StoreException(failure.get(), null);
        }
    }

    public Optional<String> problem() {
        return probe.problem();
    }
}
