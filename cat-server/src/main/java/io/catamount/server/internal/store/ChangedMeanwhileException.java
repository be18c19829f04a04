package io.catamount.server.internal.store;

import io.catamount.consumer.store.StoreException;

/** A document was not written, because another server had changed it first. */
public final class ChangedMeanwhileException extends StoreException {
    public ChangedMeanwhileException() {
        super("This was changed through another server at the same moment. Try again.", null);
    }
}
