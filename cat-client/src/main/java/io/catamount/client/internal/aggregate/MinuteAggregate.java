package io.catamount.client.internal.aggregate;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The calls or metric values of one key in one minute. For one thread at a time. */
public final class MinuteAggregate {
    /** What calls must share to be counted together. The tags are keys and values in turn. */
    public static final class Key {
        public final SpanKind kind;
        final String type;
        public final String name;
        public final long minuteMillis;
        final String[] tags;
        final boolean blocked;
        final int http;

        public Key(SpanKind kind, String type, String name, long millis, String[] tags, boolean blocked, int http) {
            this.http = http;
            this.blocked = blocked;
            this.kind = kind;
            this.type = type;
            this.name = name;
            this.minuteMillis = millis - Math.floorMod(millis, 60_000L);
            this.tags = tags;
        }

        public long heapBytes() {
            long chars = (long) type.length() + name.length();
            for (String tag : tags) {
                chars += tag.length();
            }
            return 2 * chars + 300;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            if (!(other instanceof Key)) {
                return false;
            }
            Key that = (Key) other;
            return kind == that.kind
                    && blocked == that.blocked
                    && http == that.http
                    && minuteMillis == that.minuteMillis
                    && name.equals(that.name)
                    && type.equals(that.type)
                    && Arrays.equals(tags, that.tags);
        }

        @Override
        public int hashCode() {
            return ((type.hashCode() * 31 + name.hashCode()) * 31 + Arrays.hashCode(tags)) * 31
                    + Long.hashCode(minuteMillis)
                    + http;
        }
    }

    private final Histogram histogram = new Histogram();
    private long count;
    private long failures;
    private long sumMicros;
    private double sumSquaredMicros;
    private long minMicros = Long.MAX_VALUE;
    private long maxMicros;
    private long metricCount;
    private double metricSum;

    public long count() {
        return count;
    }

    void add(long calls, boolean failed) {
        count += calls;
        failures += failed ? calls : 0;
    }

    void addDuration(long micros) {
        // A sum that overflowed would have the server reject the whole block, and so here and below it saturates.
        sumMicros += Math.min(micros, Long.MAX_VALUE - sumMicros);
        sumSquaredMicros += (double) micros * (double) micros;
        minMicros = Math.min(minMicros, micros);
        maxMicros = Math.max(maxMicros, micros);
        histogram.record(micros);
    }

    void addMetric(MetricSample sample) {
        metricCount += sample.count;
        metricSum = Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, metricSum + sample.sum));
    }

    public Span toSpan(Key key) {
        SpanDetail.Builder detail = SpanDetail.newBuilder()
                .setBlocked(key.blocked)
                .setHttpMethod(HttpCodes.methodIn(key.http))
                .setHttpStatus(HttpCodes.statusIn(key.http));
        for (int i = 0; i < key.tags.length; i += 2) {
            if (!key.tags[i + 1].isEmpty()) {
                detail.putTags(key.tags[i], key.tags[i + 1]);
            }
        }
        boolean metric = key.kind == SpanKind.METRIC;
        if (metric) {
            detail.setMetric(MetricValue.newBuilder().setCount(metricCount).setSum(metricSum));
        }
        boolean timed = minMicros != Long.MAX_VALUE;
        if (timed) {
            ByteSink encoded = new ByteSink();
            histogram.writeTo(encoded);
            detail.getAggregateBuilder()
                    .setSumMicros(sumMicros)
                    .setSumSquaredMicros(sumSquaredMicros)
                    .setMinMicros(minMicros)
                    .setMaxMicros(maxMicros)
                    .setHistogram(ByteString.copyFrom(encoded.array(), 0, encoded.size()));
        }
        if (timed || !metric) {
            detail.getAggregateBuilder().setCount(count).setFailures(failures);
        }
        // A metric has its kind for a status and no type, as in CAT's protocol.
        return Span.builder(key.kind, metric ? "" : key.type, key.name, key.minuteMillis)
                .status(metric ? key.type : Span.SUCCESS)
                .detail(detail.build())
                .build();
    }
}
