package io.catamount.client.internal.aggregate;

/** What a metric's values are. The name is sent as the span's status. */
public enum MetricSampleKind {
    COUNT,
    GAUGE,
    /** Amounts, which only CAT's API and Micrometer record. */
    SUM,
    /** In milliseconds. */
    DURATION
}
