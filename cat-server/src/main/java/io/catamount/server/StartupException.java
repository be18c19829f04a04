package io.catamount.server;

/** The server cannot start. The message is one line that tells an operator why. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
