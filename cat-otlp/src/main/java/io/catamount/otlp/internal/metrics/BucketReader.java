package io.catamount.otlp.internal.metrics;

import com.google.protobuf.CodedInputStream;
import io.catamount.common.histogram.BucketCounts;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;

/** Reads the buckets of both kinds of histogram, with their bounds multiplied by a scale. Those that make no sense read as none. */
final class BucketReader {
    /** Finer buckets are joined to this scale, at which each is 1.1% wide. */
    private static final int MAX_SCALE = 6;

    private static final int MIN_SCALE = -10;

    private BucketReader() {}

    static BucketCounts explicit(ProtobufReader point, double scale) {
        long[] counts = point.numbers(HistogramDataPoint.BUCKET_COUNTS_FIELD_NUMBER, true);
        long[] bounds = point.numbers(HistogramDataPoint.EXPLICIT_BOUNDS_FIELD_NUMBER, true);
        BucketCounts buckets = new BucketCounts();
        double lower = Double.NEGATIVE_INFINITY;
        for (int i = 0; bounds.length > 0 && counts.length == bounds.length + 1 && i < counts.length; i++) {
            double upper = i == bounds.length ? Double.POSITIVE_INFINITY : Double.longBitsToDouble(bounds[i]) * scale;
            if (Double.isNaN(upper) || upper < lower) {
                return new BucketCounts();
            }
            buckets.add(lower, upper, counts[i]);
            lower = upper;
        }
        return buckets;
    }

    static BucketCounts exponential(ProtobufReader point, double scale) {
        BucketCounts buckets = new BucketCounts();
        int resolution = signed(point, ExponentialHistogramDataPoint.SCALE_FIELD_NUMBER);
        if (resolution < MIN_SCALE || resolution > Integer.SIZE) {
            return buckets;
        }
        double zero = Math.abs(Double.longBitsToDouble(
                        point.numberOf(ExponentialHistogramDataPoint.ZERO_THRESHOLD_FIELD_NUMBER)))
                * scale;
        buckets.add(
                0 - zero,
                zero,
                Double.isNaN(zero) ? 0 : point.numberOf(ExponentialHistogramDataPoint.ZERO_COUNT_FIELD_NUMBER));
        addSide(point.find(ExponentialHistogramDataPoint.POSITIVE_FIELD_NUMBER), resolution, scale, buckets);
        addSide(point.find(ExponentialHistogramDataPoint.NEGATIVE_FIELD_NUMBER), resolution, -scale, buckets);
        return buckets;
    }

    private static void addSide(ProtobufReader side, int resolution, double scale, BucketCounts buckets) {
        long offset = signed(side, ExponentialHistogramDataPoint.Buckets.OFFSET_FIELD_NUMBER);
        long[] counts = side.numbers(ExponentialHistogramDataPoint.Buckets.BUCKET_COUNTS_FIELD_NUMBER, false);
        int kept = Math.min(resolution, MAX_SCALE);
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                long index = (offset + i) >> (resolution - kept);
                // The exponents are exact, so a bound is the same number at every scale that has it.
                double near = Math.pow(2, Math.scalb((double) index, -kept)) * scale;
                double far = Math.pow(2, Math.scalb((double) (index + 1), -kept)) * scale;
                buckets.add(Math.min(near, far), Math.max(near, far), counts[i]);
            }
        }
    }

    private static int signed(ProtobufReader message, int field) {
        return CodedInputStream.decodeZigZag32((int) message.numberOf(field));
    }
}
