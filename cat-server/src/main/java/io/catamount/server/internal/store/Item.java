package io.catamount.server.internal.store;

import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;

/** One thing that a store holds. */
public sealed interface Item {
    record OfLease(Lease lease) implements Item {}

    record OfDomain(String name, long lastHourMillis) implements Item {}

    record OfDocument(String collection, String key, String value) implements Item {}

    record OfPart(ReportPart part, boolean merged) implements Item {}
}
