package io.catamount.alerting.internal.evaluation;

/** What a test says of a minute, from the best to the worst. */
public enum ConditionState {
    /** Healthy data was really seen. */
    HEALTHY,
    /** The data is missing, incomplete or too thin to say either way. */
    UNKNOWN,
    /** The minute breaches, but not yet for long enough. */
    PENDING,
    BREACH
}
