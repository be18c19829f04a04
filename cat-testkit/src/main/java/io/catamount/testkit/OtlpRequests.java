package io.catamount.testkit;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Histogram;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.metrics.v1.ScopeMetrics;
import io.opentelemetry.proto.metrics.v1.Sum;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Makes OTLP requests with the protocol's own classes, which a module that uses this must have among its dependencies. */
public class OtlpRequests {
    /** The time of the spans, in epoch nanoseconds. */
    public static final long NANOS = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli() * 1_000_000;

    protected OtlpRequests() {}

    public static TracesData traces(String service, Span.Builder... spans) {
        return traces(resource(service), spans);
    }

    public static TracesData traces(Resource resource, Span.Builder... spans) {
        return TracesData.newBuilder()
                .addResourceSpans(ResourceSpans.newBuilder()
                        .setResource(resource)
                        .addScopeSpans(ScopeSpans.newBuilder()
                                .addAllSpans(Stream.of(spans)
                                        .map(Span.Builder::build)
                                        .toList())))
                .build();
    }

    public static MetricsData metrics(Resource resource, Metric.Builder... metrics) {
        ScopeMetrics.Builder scope = ScopeMetrics.newBuilder();
        Stream.of(metrics).forEach(scope::addMetrics);
        return MetricsData.newBuilder()
                .addResourceMetrics(
                        ResourceMetrics.newBuilder().setResource(resource).addScopeMetrics(scope))
                .build();
    }

    /** One delta point at {@link #NANOS}, with no sum and no extremes. */
    public static Metric.Builder histogram(String name, String unit, List<Double> bounds, List<Long> counts) {
        return Metric.newBuilder()
                .setName(name)
                .setUnit(unit)
                .setHistogram(Histogram.newBuilder()
                        .setAggregationTemporality(AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA)
                        .addDataPoints(HistogramDataPoint.newBuilder()
                                .setTimeUnixNano(NANOS)
                                .setCount(counts.stream()
                                        .mapToLong(Long::longValue)
                                        .sum())
                                .addAllExplicitBounds(bounds)
                                .addAllBucketCounts(counts)));
    }

    /** One point of a counter that gives its running total. */
    public static Metric.Builder cumulative(String name, long startNanos, long nanos, long total) {
        return Metric.newBuilder()
                .setName(name)
                .setSum(Sum.newBuilder()
                        .setIsMonotonic(true)
                        .setAggregationTemporality(AggregationTemporality.AGGREGATION_TEMPORALITY_CUMULATIVE)
                        .addDataPoints(NumberDataPoint.newBuilder()
                                .setStartTimeUnixNano(startNanos)
                                .setTimeUnixNano(nanos)
                                .setAsInt(total)));
    }

    /** More attributes are keys and values in turn. */
    public static Resource resource(String service, Object... more) {
        return Resource.newBuilder()
                .addAllAttributes(attributes("service.name", service, "host.name", service + "-1"))
                .addAllAttributes(attributes(more))
                .build();
    }

    /** It starts as many milliseconds after {@link #NANOS} as its id, and lasts ten. */
    public static Span.Builder span(long trace, long id, long parent, Span.SpanKind kind, Object... attributes) {
        return Span.newBuilder()
                .setTraceId(traceId(trace))
                .setSpanId(id(id))
                .setParentSpanId(parent == 0 ? ByteString.EMPTY : id(parent))
                .setKind(kind)
                .setName("span")
                .setStartTimeUnixNano(NANOS + id * 1_000_000)
                .setEndTimeUnixNano(NANOS + (id + 10) * 1_000_000)
                .addAllAttributes(attributes(attributes));
    }

    public static Span.Builder url(long trace, long id, long parent, String route) {
        return span(
                trace, id, parent, Span.SpanKind.SPAN_KIND_SERVER, "http.request.method", "GET", "http.route", route);
    }

    public static Span.Builder sql(long trace, long id, long parent) {
        return span(
                trace,
                id,
                parent,
                Span.SpanKind.SPAN_KIND_CLIENT,
                "db.system",
                "mysql",
                "db.name",
                "orders",
                "db.operation",
                "SELECT",
                "db.sql.table",
                "item");
    }

    public static Span.Builder call(long trace, long id, long parent) {
        return span(
                trace,
                id,
                parent,
                Span.SpanKind.SPAN_KIND_CLIENT,
                "http.request.method",
                "GET",
                "server.address",
                "gateway");
    }

    public static Span.Builder inner(long trace, long id, long parent) {
        return span(trace, id, parent, Span.SpanKind.SPAN_KIND_INTERNAL);
    }

    public static ByteString traceId(long trace) {
        return id(7).concat(id(trace));
    }

    public static String hex(long trace) {
        return HexFormat.of().formatHex(traceId(trace).toByteArray());
    }

    public static ByteString id(long number) {
        return ByteString.copyFrom(
                ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    public static List<KeyValue> attributes(Object... keysAndValues) {
        List<KeyValue> attributes = new ArrayList<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            AnyValue.Builder value = keysAndValues[i + 1] instanceof Integer number
                    ? AnyValue.newBuilder().setIntValue(number)
                    : keysAndValues[i + 1] instanceof Double decimal
                            ? AnyValue.newBuilder().setDoubleValue(decimal)
                            : AnyValue.newBuilder().setStringValue(keysAndValues[i + 1].toString());
            attributes.add(KeyValue.newBuilder()
                    .setKey(keysAndValues[i].toString())
                    .setValue(value)
                    .build());
        }
        return attributes;
    }
}
