package io.catamount.client.internal.aggregate;

/** What one call adds to a metric. */
public final class MetricSample {
    public final MetricSampleKind kind;
    public final long count;
    public final double sum;

    public MetricSample(MetricSampleKind kind, long count, double sum) {
        this.kind = kind;
        this.count = count;
        this.sum = sum;
    }
}
