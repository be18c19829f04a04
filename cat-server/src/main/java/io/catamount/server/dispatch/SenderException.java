package io.catamount.server.dispatch;

import java.time.Duration;

/** A sender did not take an event. */
public final class SenderException extends Exception {
    private final boolean permanent;
    private final Duration retryAfter;

    private SenderException(String message, boolean permanent, Duration retryAfter) {
        super(message);
        this.permanent = permanent;
        this.retryAfter = retryAfter;
    }

    /** Another attempt may succeed. */
    public static SenderException temporary(String message) {
        return temporary(message, Duration.ZERO);
    }

    /** Another attempt may succeed, but the receiver wants none for this long. */
    public static SenderException temporary(String message, Duration retryAfter) {
        return new SenderException(message, false, retryAfter);
    }

    /** The receiver will never take this event. */
    public static SenderException permanent(String message) {
        return new SenderException(message, true, Duration.ZERO);
    }

    public boolean isPermanent() {
        return permanent;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
