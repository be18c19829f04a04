package io.catamount.otlp.internal.metrics;

import io.catamount.common.histogram.BucketCounts;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One data point of any kind of metric. NaN stands for a number that it lacks.
 *
 * @param count of the values that a histogram or summary has seen
 * @param value the reading, or their sum
 * @param buckets empty unless it is a histogram that has some
 */
record DataPoint(
        Shape shape,
        boolean cumulative,
        SortedMap<String, String> tags,
        long startNanos,
        long nanos,
        long count,
        double value,
        double min,
        double max,
        BucketCounts buckets) {
    private static final int START = 2;
    private static final int TIME = 3;
    private static final int COUNT = 4;
    private static final int SUM = 5;
    private static final int NO_RECORDED_VALUE = 1;

    enum Shape {
        GAUGE,
        /** A total that can fall, such as the length of a queue. */
        UP_DOWN,
        COUNTER,
        DISTRIBUTION
    }

    /**
     * Null if the point says that it has no value. The kind is the number of the metric's field that holds the point, and the
     * kinds number their own fields differently. Values are multiplied by the scale.
     */
    static @Nullable DataPoint read(
            ProtobufReader point, int kind, Shape shape, boolean cumulative, double scale, OtlpAttributes scratch) {
        boolean explicit = kind == Metric.HISTOGRAM_FIELD_NUMBER;
        boolean exponential = kind == Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER;
        int attributesField = explicit
                ? HistogramDataPoint.ATTRIBUTES_FIELD_NUMBER
                : exponential
                        ? ExponentialHistogramDataPoint.ATTRIBUTES_FIELD_NUMBER
                        : NumberDataPoint.ATTRIBUTES_FIELD_NUMBER;
        int flagsField =
                explicit || exponential ? HistogramDataPoint.FLAGS_FIELD_NUMBER : NumberDataPoint.FLAGS_FIELD_NUMBER;
        int minField = explicit
                ? HistogramDataPoint.MIN_FIELD_NUMBER
                : exponential ? ExponentialHistogramDataPoint.MIN_FIELD_NUMBER : -1;
        int maxField = explicit
                ? HistogramDataPoint.MAX_FIELD_NUMBER
                : exponential ? ExponentialHistogramDataPoint.MAX_FIELD_NUMBER : -1;
        boolean distribution = shape == Shape.DISTRIBUTION;
        SortedMap<String, String> tags = new TreeMap<>();
        long start = 0;
        long time = 0;
        long count = 0;
        // A summary's sum is no optional field, so there a missing one is zero.
        double value = kind == Metric.SUMMARY_FIELD_NUMBER ? 0 : Double.NaN;
        double min = Double.NaN;
        double max = Double.NaN;
        boolean absent = false;
        while (point.next()) {
            if (point.field == attributesField) {
                ProtobufReader tag = point.message();
                tags.put(
                        tag.find(KeyValue.KEY_FIELD_NUMBER).wholeText(),
                        scratch.textOf(tag.find(KeyValue.VALUE_FIELD_NUMBER)));
            } else if (point.field == flagsField) {
                absent = (point.number & NO_RECORDED_VALUE) != 0;
            } else if (point.field == START) {
                start = point.number;
            } else if (point.field == TIME) {
                time = point.number;
            } else if (point.field == (distribution ? SUM : NumberDataPoint.AS_DOUBLE_FIELD_NUMBER)) {
                value = point.decimal();
            } else if (point.field == minField) {
                min = point.decimal();
            } else if (point.field == maxField) {
                max = point.decimal();
            } else if (distribution && point.field == COUNT) {
                count = point.number;
            } else if (!distribution && point.field == NumberDataPoint.AS_INT_FIELD_NUMBER) {
                value = (double) point.number;
            }
        }
        if (absent || (!distribution && Double.isNaN(value))) {
            return null;
        }
        BucketCounts buckets = explicit
                ? BucketReader.explicit(point.again(), scale)
                : exponential ? BucketReader.exponential(point.again(), scale) : new BucketCounts();
        return new DataPoint(
                shape,
                cumulative,
                tags,
                start,
                time,
                shape == Shape.COUNTER ? Math.round(value) : count,
                value * scale,
                min * scale,
                max * scale,
                buckets.count() == count ? buckets : new BucketCounts());
    }

    /** A total's extremes may be older than what it has added, and so are left out. */
    DataPoint minus(long earlierCount, double earlierValue, BucketCounts added) {
        return new DataPoint(
                shape,
                false,
                tags,
                startNanos,
                nanos,
                count - earlierCount,
                value - earlierValue,
                Double.NaN,
                Double.NaN,
                added);
    }
}
