package io.catamount.analyzers.internal.changes;

import io.catamount.common.internal.input.Doc;

/** What a {@link Finding} measures. */
@Doc(name = "FindingMeasure")
public enum Measure {
    LATENCY,
    FAILURES
}
