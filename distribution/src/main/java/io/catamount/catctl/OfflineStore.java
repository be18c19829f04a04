package io.catamount.catctl;

import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.cluster.NodeClaim;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.StaleStoreGuard;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.backup.StoreTotals;
import io.catamount.store.internal.location.StoreLocation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A store that no server is running on. */
final class OfflineStore implements Closeable {
    static final String FORMS = "A data directory, or a URL that begins with jdbc: or redis://.";

    private final PortableStore store;
    private final StoreLocation location;
    private final Closeable lock;

    private OfflineStore(StoreLocation location, Closeable lock) throws IOException {
        this.location = location;
        this.lock = lock;
        try {
            store = location.open();
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    static OfflineStore open(String where, boolean mayBeNew) throws IOException {
        OfflineStore opened = where.matches("jdbc:.*|\\w+://.*")
                ? atUrl(where)
                : inDirectory(Catctl.path(where).toAbsolutePath(), mayBeNew);
        try {
            if (NodeClaim.isAnyAlive(opened.store)) {
                throw new IOException("a server is running on " + opened.location + "; stop it first");
            }
            return opened;
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /** Throws unless a server could start on it, and has done so before. */
    StoreCopy.ItemSource contents() throws IOException {
        StaleStoreGuard.requireCurrent(store, location);
        if (store.leases("").isEmpty()) {
            throw new IOException("no server has used " + location);
        }
        return StoreCopy.itemsOf(store);
    }

    /** A store that refuses writes is not marked: no server can run on it, and that may be the reason for the migration. */
    void markReplacedBy(OfflineStore successor, ProgressPrinter progress) {
        try {
            StaleStoreGuard.markReplaced(store, successor.location);
        } catch (StoreException e) {
            progress.warn("The source could not be marked as replaced, so see that no server uses it again: "
                    + TerminalText.safe(String.valueOf(e.getMessage())));
        }
    }

    void reopen(ProgressPrinter progress) {
        StaleStoreGuard.reopen(store);
        progress.finish(
                "The store " + location + " can be used again. It lacks all that was saved elsewhere meanwhile.");
    }

    private static OfflineStore atUrl(String url) throws IOException {
        try {
            return new OfflineStore(StoreLocation.of(url, Path.of("")), () -> {});
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static OfflineStore inDirectory(Path root, boolean mayBeNew) throws IOException {
        Path file = DataDirectory.storeIn(root);
        if (!mayBeNew && !Files.exists(file)) {
            throw new IOException(root + " is no data directory of store-mode file");
        }
        return new OfflineStore(StoreLocation.of("", file), DataDirectory.open(root, false));
    }

    void fill(StoreCopy.ItemSource source, ProgressPrinter progress) throws IOException {
        store.warnings().forEach(progress::warn);
        StoreTotals totals = StoreCopy.copy(
                source, store, soFar -> progress.show("Copied", soFar), soFar -> progress.show("Verified", soFar));
        progress.finish(
                "Copied " + totals + " to " + location + ". Read back, they have the source's totals and checksum.");
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            store.close();
        }
    }
}
