package io.catamount.otlp.internal.metrics;

import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One data point of any kind of metric.
 *
 * @param count of the values that a histogram or summary has seen
 * @param value the reading, or their sum; NaN if the point has none
 */
record DataPoint(
        Shape shape,
        boolean cumulative,
        SortedMap<String, String> tags,
        long startNanos,
        long nanos,
        long count,
        double value) {
    private static final int START = 2;
    private static final int TIME = 3;
    private static final int COUNT = 4;
    private static final int SUM = 5;
    private static final int NO_RECORDED_VALUE = 1;

    enum Shape {
        LEVEL,
        COUNTER,
        DISTRIBUTION
    }

    /** The kind is the number of the metric's field that holds the point, and the kinds number their own fields differently. */
    static DataPoint read(ProtobufReader point, int kind, Shape shape, boolean cumulative, OtlpAttributes scratch) {
        int attributesField = switch (kind) {
            case Metric.HISTOGRAM_FIELD_NUMBER -> HistogramDataPoint.ATTRIBUTES_FIELD_NUMBER;
            case Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER -> ExponentialHistogramDataPoint.ATTRIBUTES_FIELD_NUMBER;
            default -> NumberDataPoint.ATTRIBUTES_FIELD_NUMBER;
        };
        int flagsField = attributesField == NumberDataPoint.ATTRIBUTES_FIELD_NUMBER
                ? NumberDataPoint.FLAGS_FIELD_NUMBER
                : HistogramDataPoint.FLAGS_FIELD_NUMBER;
        boolean distribution = shape == Shape.DISTRIBUTION;
        SortedMap<String, String> tags = new TreeMap<>();
        long start = 0;
        long time = 0;
        long count = 0;
        double value = distribution ? 0 : Double.NaN;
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
            } else if (distribution && point.field == COUNT) {
                count = point.number;
            } else if (!distribution && point.field == NumberDataPoint.AS_INT_FIELD_NUMBER) {
                value = (double) point.number;
            }
        }
        return new DataPoint(
                shape,
                cumulative,
                tags,
                start,
                time,
                shape == Shape.COUNTER ? Math.round(value) : count,
                absent ? Double.NaN : value);
    }

    DataPoint minus(long earlierCount, double earlierValue) {
        return new DataPoint(shape, false, tags, startNanos, nanos, count - earlierCount, value - earlierValue);
    }
}
