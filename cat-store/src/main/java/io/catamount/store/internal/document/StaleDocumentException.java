package io.catamount.store.internal.document;

import io.catamount.consumer.store.StoreException;

/** A document was not written, because another server had changed it first. */
public final class StaleDocumentException extends StoreException {
    public StaleDocumentException() {
        super("This was changed through another server at the same moment. Try again.", null);
    }
}
