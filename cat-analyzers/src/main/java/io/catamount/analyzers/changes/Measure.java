package io.catamount.analyzers.changes;

/** What can change about calls. */
public enum Measure {
    LATENCY,
    FAILURES
}
