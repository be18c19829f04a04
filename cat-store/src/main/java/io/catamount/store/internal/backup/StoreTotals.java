package io.catamount.store.internal.backup;

import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.sql.TextColumns;
import java.nio.ByteBuffer;
import java.util.Locale;

/** How much a store holds, and a digest of all of it that does not depend on the order. */
public record StoreTotals(long parts, long partBytes, long documents, long domains, long leases, long digest) {
    public static final StoreTotals NONE = new StoreTotals(0, 0, 0, 0, 0, 0);

    StoreTotals plus(StoreItem item) {
        long hash =
                ByteBuffer.wrap(TextColumns.hash(StoreItemCodec.encode(item))).getLong();
        return new StoreTotals(
                parts + (item instanceof StoreItem.OfPart ? 1 : 0),
                partBytes + (item instanceof StoreItem.OfPart part ? part.part().bytes().length : 0),
                documents + (item instanceof StoreItem.OfDocument ? 1 : 0),
                domains + (item instanceof StoreItem.OfDomain ? 1 : 0),
                leases + (item instanceof StoreItem.OfLease ? 1 : 0),
                digest + hash);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d report parts (%,d bytes) of %,d domains, %,d documents and %,d checkpoints",
                parts,
                partBytes,
                domains,
                documents,
                leases);
    }
}
