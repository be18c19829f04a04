package io.catamount.server.dispatch;

import java.time.Duration;
import java.util.Set;

/** A sender did not take an event, or not for all of its recipients. */
public final class SenderException extends Exception {
    private enum Kind {
        TEMPORARY,
        UNEXPLAINED,
        PERMANENT
    }

    private final Kind kind;
    private final Duration retryAfter;
    private final Set<String> deferred;

    private SenderException(String message, Kind kind, Duration retryAfter, Set<String> deferred) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
        this.deferred = Set.copyOf(deferred);
    }

    /** Another attempt may succeed. */
    public static SenderException temporary(String message) {
        return temporary(message, Duration.ZERO);
    }

    /** Another attempt may succeed, but the receiver wants none for this long. */
    public static SenderException temporary(String message, Duration retryAfter) {
        return new SenderException(message, Kind.TEMPORARY, retryAfter, Set.of());
    }

    /** The receiver refused, and the event itself may be at fault. It is retried, but cannot hold up later ones for long. */
    public static SenderException unexplained(String message) {
        return new SenderException(message, Kind.UNEXPLAINED, Duration.ZERO, Set.of());
    }

    /** The receiver will never take this event. */
    public static SenderException permanent(String message) {
        return new SenderException(message, Kind.PERMANENT, Duration.ZERO, Set.of());
    }

    /** The same failure, after which only these recipients are to be tried again, even if it is permanent for another. */
    public SenderException deferring(Set<String> recipients) {
        return new SenderException(String.valueOf(getMessage()), kind, retryAfter, recipients);
    }

    /** The same failure in other words, and without its cause. */
    public SenderException withMessage(String message) {
        return new SenderException(message, kind, retryAfter, deferred);
    }

    public boolean isPermanent() {
        return kind == Kind.PERMANENT;
    }

    boolean isUnexplained() {
        return kind == Kind.UNEXPLAINED;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    Set<String> deferred() {
        return deferred;
    }
}
