package io.catamount.client;

/** What a metric's values are. The name is sent as the span's status. */
enum MetricKind {
    COUNT,
    GAUGE,
    /** Amounts, which only CAT's API records. */
    SUM,
    /** In milliseconds. */
    DURATION
}
