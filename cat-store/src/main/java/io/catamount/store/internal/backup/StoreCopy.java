package io.catamount.store.internal.backup;

import io.catamount.consumer.store.Store;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.health.WriteProbe;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Fills an empty store from another or from a backup, and proves that it holds the same. */
public final class StoreCopy {
    /** The collection of the servers that run on a store. */
    public static final String SERVERS = "servers";

    private static final String UNFINISHED = "unfinished-copy";

    /** Collections that describe one store, and not what it holds. */
    private static final Set<String> NOT_COPIED =
            Set.of(SERVERS, UNFINISHED, WriteProbe.COLLECTION, StaleStoreGuard.COLLECTION);

    private static final int BATCH_ITEMS = 500;
    private static final long BATCH_BYTES = 4 << 20;

    /** A store or a backup. The visitor gets each item with the totals so far. */
    public interface ItemSource {
        StoreTotals forEach(BiConsumer<StoreItem, StoreTotals> visitor) throws IOException;
    }

    private StoreCopy() {}

    public static ItemSource itemsOf(PortableStore store) {
        return visitor -> {
            StoreTotals[] totals = {StoreTotals.NONE};
            store.export(item -> {
                if (!(item instanceof StoreItem.OfDocument document && NOT_COPIED.contains(document.collection()))) {
                    totals[0] = totals[0].plus(item);
                    visitor.accept(item, totals[0]);
                }
            });
            return totals[0];
        };
    }

    /** Throws for a store that holds only a part of what was to be copied into it. */
    static void requireFinished(Store store) throws IOException {
        if (!store.list(UNFINISHED).isEmpty()) {
            throw new IOException("a restore or migration into this store did not finish; run it again");
        }
    }

    /** The target must be empty, or hold what an attempt that failed has left. */
    public static StoreTotals copy(
            ItemSource source, PortableStore target, Consumer<StoreTotals> copied, Consumer<StoreTotals> verified)
            throws IOException {
        target.probe();
        if (!target.list(UNFINISHED).isEmpty()) {
            target.erase();
        } else if (!target.leases("").isEmpty() || !target.list("accounts").isEmpty()) {
            throw new IOException(
                    "the target has been used by a server already, and was left as it is; give an empty database or a new data directory");
        }
        target.put(UNFINISHED, "since", "");
        List<StoreItem> batch = new ArrayList<>();
        long[] loadedBytes = {0};
        StoreTotals expected = source.forEach((item, soFar) -> {
            batch.add(item);
            if (batch.size() >= BATCH_ITEMS || soFar.partBytes() - loadedBytes[0] >= BATCH_BYTES) {
                target.load(batch);
                batch.clear();
                loadedBytes[0] = soFar.partBytes();
                copied.accept(soFar);
            }
        });
        target.load(batch);
        StoreTotals found = itemsOf(target).forEach((item, soFar) -> verified.accept(soFar));
        if (!found.equals(expected)) {
            throw new IOException("the copy differs from its source: it has " + found + ", and the source " + expected);
        }
        target.delete(UNFINISHED, "since");
        return found;
    }
}
