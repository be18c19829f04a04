package io.catamount.consumer.internal.log;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Some of the log is on a server that does not answer. The message is a sentence for whoever asked. */
public final class UnreachableException extends IOException {
    public UnreachableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
