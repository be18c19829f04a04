package io.catamount.client.internal.flow;

/**
 * The state of one rule, or of one caller or value under it. Its {@link ResourceGuard}'s lock guards it. Times are nanoseconds that
 * never go back. The limit comes with each question, so that changing it keeps what has been counted.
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

    /** A call that was taken at one time has ended at another, having run for so long. */
    default void exit(long takenAt, long now, long ranNanos, boolean failed, double limit) {}

    default long retryAfter(long now, double limit) {
        return SECOND;
    }
}
