package io.catamount.alerting.internal.evaluation;

/**
 * What one minute did to one key that is, or just was, pending or firing.
 *
 * @param state after the minute, or its last if it has ended
 */
public record StateTransition(Kind kind, AlertState state, ConditionResult result) {
    /** What happened. */
    public enum Kind {
        PENDING,
        /** It was pending, and is no longer. */
        CLEARED,
        FIRED,
        ESCALATED,
        STILL_FIRING,
        RESOLVED,
        /** Its key has had no data for a day, or only an edit of its rule made it healthy. */
        LAPSED;

        boolean endsState() {
            return this == CLEARED || this == RESOLVED || this == LAPSED;
        }
    }
}
