package io.catamount.client;

/** What one call adds to a metric. */
final class Measure {
    final MetricKind kind;
    final long count;
    final double sum;

    Measure(MetricKind kind, long count, double sum) {
        this.kind = kind;
        this.count = count;
        this.sum = sum;
    }
}
