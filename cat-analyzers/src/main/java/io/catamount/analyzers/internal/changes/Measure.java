package io.catamount.analyzers.internal.changes;

/** What can change about calls. */
public enum Measure {
    LATENCY,
    FAILURES
}
