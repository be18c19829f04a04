package io.catamount.client.internal.flow;

/**
 * The state of one rule, or of one caller or value under it. Its {@link ResourceGuard}'s lock guards it. Times are
 * nanoseconds that never go back. The limit is passed to each method, so that changing it keeps what has been counted.
 */
interface Limiter {
    long REFUSED = -1;
    long MILLI = 1_000_000;
    long SECOND = 1_000 * MILLI;

    /** How long a call would have to wait, or {@link #REFUSED}. It reserves nothing. */
    long check(long now, double limit, boolean urgent);

    /** Counts a call that every rule has let in, with the wait that {@link #check} gave. */
    default void take(long now, long wait) {}

    default boolean watchesExits() {
        return false;
    }

    /** Called at the end of a call that {@link #take} counted at {@code takenAt}. */
    default void exit(long takenAt, long now, long ranNanos, boolean failed, double limit) {}

    default long retryAfter(long now, double limit) {
        return SECOND;
    }
}
