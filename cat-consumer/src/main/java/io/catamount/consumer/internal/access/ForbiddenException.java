package io.catamount.consumer.internal.access;

/** The caller is held to some services, and has asked about another. */
public final class ForbiddenException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ForbiddenException(String message) {
        super(message);
    }
}
