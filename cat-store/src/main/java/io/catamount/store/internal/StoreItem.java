package io.catamount.store.internal;

import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;

/** One lease, domain, document or report part, as a store exports and loads it. */
public sealed interface StoreItem {
    record OfLease(Lease lease) implements StoreItem {}

    record OfDomain(String name, long lastHourMillis) implements StoreItem {}

    record OfDocument(String collection, String key, String value) implements StoreItem {}

    record OfPart(ReportPart part, boolean merged) implements StoreItem {}
}
