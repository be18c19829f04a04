package io.catamount.store.internal.backup;

import io.catamount.store.internal.StoreItem;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/** How much a store holds, and a digest of all of it that does not depend on the order. */
public record StoreTotals(long parts, long partBytes, long documents, long domains, long leases, long digest) {
    public static final StoreTotals NONE = new StoreTotals(0, 0, 0, 0, 0, 0);

    StoreTotals plus(StoreItem item) {
        return new StoreTotals(
                parts + (item instanceof StoreItem.OfPart ? 1 : 0),
                partBytes + (item instanceof StoreItem.OfPart part ? part.part().bytes().length : 0),
                documents + (item instanceof StoreItem.OfDocument ? 1 : 0),
                domains + (item instanceof StoreItem.OfDomain ? 1 : 0),
                leases + (item instanceof StoreItem.OfLease ? 1 : 0),
                digest + hash(item));
    }

    private static long hash(StoreItem item) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(StoreItemCodec.encode(item)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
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
