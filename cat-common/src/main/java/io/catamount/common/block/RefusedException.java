package io.catamount.common.block;

import io.catamount.common.bytes.MalformedException;

/** A tree that is well formed so far but passes a limit. */
public final class RefusedException extends MalformedException {
    private final RefusalReason reason;

    public RefusedException(RefusalReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public RefusalReason reason() {
        return reason;
    }
}
