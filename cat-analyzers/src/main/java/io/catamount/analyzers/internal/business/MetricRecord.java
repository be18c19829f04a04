package io.catamount.analyzers.internal.business;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.common.block.Spans;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.histogram.BucketCounts;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import org.jspecify.annotations.Nullable;

/** One metric span, parsed from any client's format. The object is reused for each span. For one thread. */
final class MetricRecord {
    /** A double holds whole numbers exactly up to here. */
    private static final double MAX_COUNT = 0x1p53;

    /** Null for CAT's "S,C", which some clients use for amounts and others for durations. */
    @Nullable
    MetricKind kind;

    long count;
    double sum;
    String tags = "";

    /** The spread of a timer's values, if the client sent it. */
    @Nullable
    Aggregate durations;

    /** What else OpenTelemetry says of the values. */
    MetricValue value = MetricValue.getDefaultInstance();

    @Nullable
    BucketCounts buckets;

    /** False if the span cannot be parsed. {@link #tags} is set even then, as far as it could be read. */
    boolean read(Spans spans, int span) {
        String status = spans.status(span);
        SpanDetail detail = spans.detail(span);
        kind = switch (status) {
            case "C", "TC", "COUNT" -> MetricKind.COUNTER;
            case "T", "TD", "DURATION" -> MetricKind.TIMER;
            case "S", "SUM" -> MetricKind.SUM;
            case "GAUGE" -> MetricKind.GAUGE;
            case "UPDOWN" -> MetricKind.UPDOWN;
            default -> null;
        };
        tags = detail == null ? "" : TagSets.canonical(detail.getTagsMap());
        durations = null;
        buckets = null;
        value = MetricValue.getDefaultInstance();
        boolean understood =
                (detail != null && detail.hasMetric()) ? readDetail(detail) : readText(status, spans.data(span));
        return understood && GaugeReadings.isUsable(sum) && (count >= 0 || kind == MetricKind.COUNTER);
    }

    private boolean readDetail(SpanDetail detail) {
        value = detail.getMetric();
        try {
            buckets = value.getBuckets().isEmpty()
                    ? null
                    : BucketCounts.readFrom(new ByteSource(value.getBuckets().toByteArray()));
        } catch (MalformedException e) {
            return false;
        }
        count = value.getCount();
        sum = value.getSum();
        Aggregate spread = detail.getAggregate();
        if (kind == MetricKind.TIMER
                && spread.getCount() == count
                && !spread.getHistogram().isEmpty()) {
            durations = spread;
        }
        return kind != null && GaugeReadings.isUsable(value.getLevel()) && Math.abs((double) count) <= MAX_COUNT;
    }

    private boolean readText(String status, String data) {
        switch (status) {
            case "C" -> {
                sum = data.isEmpty() ? 1 : GaugeReadings.parse(data);
                return setCount(sum);
            }
            case "T", "S" -> {
                sum = GaugeReadings.parse(data);
                return setCount(1);
            }
            case "S,C", "TC", "TD" -> {
                boolean tagged = kind != null;
                String[] fields = data.split(",", tagged ? 3 : 2);
                if (fields.length == 3) {
                    tags = TagSets.fromCat(fields[2]);
                }
                sum = fields.length < 2 ? Double.NaN : GaugeReadings.parse(fields[1]);
                return setCount(GaugeReadings.parse(fields[0]));
            }
            default -> {
                return false;
            }
        }
    }

    private boolean setCount(double number) {
        count = (long) number;
        return number == Math.rint(number) && Math.abs(number) <= MAX_COUNT;
    }
}
