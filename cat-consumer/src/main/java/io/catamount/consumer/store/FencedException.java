package io.catamount.consumer.store;

/** The store no longer has the lease as its holder knows it, so it will never commit again. */
public final class FencedException extends StoreException {
    public FencedException(String message) {
        super(message, null);
    }

    public static FencedException takenOver(Lease lease) {
        return new FencedException(lease.name() + " has a newer owner than lease " + lease.fence());
    }

    public static FencedException wentBack(Lease lease) {
        return new FencedException("the store has lost commits of " + lease.name() + " that it had confirmed");
    }
}
