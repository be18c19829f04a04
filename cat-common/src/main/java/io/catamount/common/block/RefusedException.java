package io.catamount.common.block;

import io.catamount.common.bytes.MalformedException;
import java.time.Instant;

/** A tree that is well formed so far but passes a limit. */
public final class RefusedException extends MalformedException {
    private final RefusalReason reason;

    public RefusedException(RefusalReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** For a tree whose time lies outside what can be accepted. */
    public static RefusedException forTime(long startMillis, long nowMillis) {
        return new RefusedException(
                startMillis < nowMillis ? RefusalReason.TOO_OLD : RefusalReason.TOO_EARLY,
                "the tree is dated " + Instant.ofEpochMilli(startMillis) + " and arrived at "
                        + Instant.ofEpochMilli(nowMillis));
    }

    /** What to count bad bytes as: the limit that they passed, or else malformed. */
    public static RefusalReason reasonOf(MalformedException cause) {
        return cause instanceof RefusedException ? ((RefusedException) cause).reason : RefusalReason.MALFORMED;
    }

    public RefusalReason reason() {
        return reason;
    }
}
