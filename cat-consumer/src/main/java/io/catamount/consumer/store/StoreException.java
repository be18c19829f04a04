package io.catamount.consumer.store;

import org.jspecify.annotations.Nullable;

/** The store could not do what was asked. It may succeed if asked again. */
public class StoreException extends RuntimeException {
    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
