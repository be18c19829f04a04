package io.catamount.consumer.store;

/** Someone else has claimed the analyzer since, so this lease will never commit again. */
public final class FencedException extends StoreException {
    public FencedException(Lease lease) {
        super("the analyzer " + lease.analyzer() + " has a newer owner than lease " + lease.fence(), null);
    }
}
