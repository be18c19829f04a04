package io.catamount.client;

/** What a metric's values are. The name is sent as the span's status. */
enum MetricKind {
    COUNT,
    GAUGE,
    /** In milliseconds. */
    DURATION
}
