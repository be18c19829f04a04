package io.catamount.store.internal.backup;

import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.health.WriteProbe;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.store.internal.sql.SqlStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps servers off a store that another has replaced, whose reports, rules and users are stale. The mark is a document in
 * the replaced store, so it holds in every mode and moves with the data.
 */
public final class StaleStoreGuard {
    static final String COLLECTION = "migration";

    private static final Logger LOG = LoggerFactory.getLogger(StaleStoreGuard.class);

    /** Names the store that took over. It is empty in one that was reopened. */
    private static final String REPLACED_BY = "replaced-by";

    private StaleStoreGuard() {}

    /**
     * Opens the store for a server, unless it is stale, half copied or unsafe.
     *
     * @param directoryId the file that a server makes in its data directory when it first uses a shared store
     */
    public static PortableStore openCurrent(StoreLocation location, Path directoryId) throws IOException {
        // Before the file is opened, which may touch it.
        boolean sharedCameLater = !location.isShared() && isNewer(directoryId, location.file());
        PortableStore store = location.open();
        try {
            if (sharedCameLater && isOfFirstRelease(store)) {
                store.put(COLLECTION, REPLACED_BY, "a db or redis store");
            }
            requireCurrent(store, location);
            if (location.isShared()) {
                store.probe();
                markLocalFileReplaced(location);
            }
            return store;
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Throws for a store that has been replaced, or that holds only a part of what was to be copied into it. */
    public static void requireCurrent(Store store, StoreLocation location) throws IOException {
        StoreCopy.requireFinished(store);
        String successor = store.list(COLLECTION).getOrDefault(REPLACED_BY, "");
        if (!successor.isEmpty()) {
            throw new IOException("the store " + location + " was replaced by " + successor
                    + ", so its reports, rules and users are out of date; give the settings of that store"
                    + " (store-mode and store-url, or data-dir), or run catctl reopen to go back to this one");
        }
    }

    public static void markReplaced(Store store, StoreLocation successor) {
        store.put(COLLECTION, REPLACED_BY, successor.toString());
    }

    public static void reopen(Store store) {
        store.put(COLLECTION, REPLACED_BY, "");
    }

    /** A restore does not know its backup's source, so the file that it replaces is marked at the first start without it. */
    private static void markLocalFileReplaced(StoreLocation shared) {
        if (Files.exists(shared.file())) {
            try (Store left = SqlStore.inFile(shared.file())) {
                if (!shared.toString().equals(left.list(COLLECTION).get(REPLACED_BY))) {
                    markReplaced(left, shared);
                }
            } catch (IOException | StoreException e) {
                LOG.warn("{} is out of date, and could not be marked so: {}", shared.file(), e.getMessage());
            }
        }
    }

    /** Release 0.1.0 neither marked nor probed a store, so only the times of its files tell which store it used last. */
    private static boolean isOfFirstRelease(Store store) {
        return store.list(COLLECTION).isEmpty()
                && store.list(WriteProbe.COLLECTION).isEmpty();
    }

    private static boolean isNewer(Path file, Path other) throws IOException {
        return Files.exists(file)
                && Files.exists(other)
                && Files.getLastModifiedTime(file).compareTo(Files.getLastModifiedTime(other)) > 0;
    }
}
