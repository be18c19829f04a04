package io.catamount.server.internal.store;

import java.nio.ByteBuffer;
import java.util.Locale;

/** How much a store holds, and a digest of all of it that does not depend on the order. */
public record Totals(long parts, long partBytes, long documents, long domains, long leases, long digest) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0);

    Totals plus(Item item) {
        long hash = ByteBuffer.wrap(Columns.hash(ItemCodec.encode(item))).getLong();
        return new Totals(
                parts + (item instanceof Item.OfPart ? 1 : 0),
                partBytes + (item instanceof Item.OfPart part ? part.part().bytes().length : 0),
                documents + (item instanceof Item.OfDocument ? 1 : 0),
                domains + (item instanceof Item.OfDomain ? 1 : 0),
                leases + (item instanceof Item.OfLease ? 1 : 0),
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
