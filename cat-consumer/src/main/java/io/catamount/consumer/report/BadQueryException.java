package io.catamount.consumer.report;

/** A query that cannot be answered as it stands. The message says what to change. */
public final class BadQueryException extends RuntimeException {
    public BadQueryException(String message) {
        super(message);
    }
}
