package io.catamount.distribution.bench;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Seeded spans as an agent would export them, in OTLP or in Zipkin's protobuf. A trace is a request with two queries, a
 * cache call and a remote call, and the request that this causes in another service, with a query and a cache call.
 */
final class SpanLoad {
    private static final int TRACES_IN_A_ROUND = 128;

    private final Queue<Export> unsent = new ArrayDeque<>();
    private final SplittableRandom random = new SplittableRandom(1);

    /** The generator shares the cores, so it makes an attribute that repeats only once. */
    private final Map<String, Map<String, KeyValue>> repeated = new HashMap<>();

    record Export(String service, String host, List<Span> spans) {}

    /** The exports of one request. Each has 512 spans on average. */
    List<Export> next(int exports) {
        while (unsent.size() < exports) {
            unsent.addAll(nextRound());
        }
        return Stream.generate(unsent::remove).limit(exports).toList();
    }

    /** The exports of a callee and of its caller. */
    private List<Export> nextRound() {
        int pair = random.nextInt(10);
        List<Span> callers = new ArrayList<>();
        List<Span> callees = new ArrayList<>();
        for (int i = 0; i < TRACES_IN_A_ROUND; i++) {
            Span front = request(Span.newBuilder()
                    .setTraceId(id(16))
                    .setStartTimeUnixNano(System.currentTimeMillis() * 1_000_000)
                    .build());
            Span call = child(
                    front,
                    Span.SpanKind.SPAN_KIND_CLIENT,
                    "GET",
                    "http.request.method",
                    "GET",
                    "server.address",
                    "back-" + pair,
                    "url.full",
                    "http://back-" + pair + "/stock/" + random.nextInt(100_000),
                    "http.response.status_code",
                    "200");
            Span back = request(call);
            callees.addAll(List.of(query(back), cacheCall(back), back));
            callers.addAll(List.of(query(front), query(front), cacheCall(front), call, front));
        }
        String host = "10.0." + pair + "." + random.nextInt(5);
        return List.of(new Export("back-" + pair, host, callees), new Export("front-" + pair, host, callers));
    }

    private Span request(Span parent) {
        String path = "/api/page" + (char) ('a' + random.nextInt(25)) + "/";
        return child(
                parent,
                Span.SpanKind.SPAN_KIND_SERVER,
                "GET " + path + "{id}",
                "http.request.method",
                "GET",
                "http.route",
                path + "{id}",
                "url.path",
                path + random.nextInt(100_000),
                "url.scheme",
                "http",
                "http.response.status_code",
                random.nextInt(100) == 0 ? "500" : "200");
    }

    private Span query(Span parent) {
        String table = "table_" + (char) ('a' + random.nextInt(25));
        return child(
                parent,
                Span.SpanKind.SPAN_KIND_CLIENT,
                "SELECT " + table,
                "db.system",
                "mysql",
                "db.name",
                "orders",
                "db.operation",
                "SELECT",
                "db.sql.table",
                table,
                "db.statement",
                "SELECT * FROM " + table + " WHERE id = ?");
    }

    private Span cacheCall(Span parent) {
        return child(
                parent,
                Span.SpanKind.SPAN_KIND_CLIENT,
                "GET",
                "db.system",
                "redis",
                "db.operation",
                "GET",
                "server.address",
                "cache-1");
    }

    private Span child(Span parent, Span.SpanKind kind, String name, String... attributes) {
        long start = parent.getStartTimeUnixNano() + random.nextInt(2_000_000);
        Span.Builder span = Span.newBuilder()
                .setTraceId(parent.getTraceId())
                .setSpanId(id(8))
                .setParentSpanId(parent.getSpanId())
                .setKind(kind)
                .setName(name)
                .setStartTimeUnixNano(start)
                .setEndTimeUnixNano(start + (long) (3e6 * Math.exp(random.nextGaussian())));
        for (int i = 0; i < attributes.length; i += 2) {
            String key = attributes[i];
            span.addAttributes(
                    key.equals("url.path") || key.equals("url.full")
                            ? attribute(key, attributes[i + 1])
                            : repeated.computeIfAbsent(key, absent -> new HashMap<>())
                                    .computeIfAbsent(attributes[i + 1], value -> attribute(key, value)));
        }
        return span.build();
    }

    private ByteString id(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return ByteString.copyFrom(bytes);
    }

    private static KeyValue attribute(String key, String value) {
        return KeyValue.newBuilder()
                .setKey(key)
                .setValue(AnyValue.newBuilder().setStringValue(value))
                .build();
    }

    static byte[] asOtlp(List<Export> request) {
        TracesData.Builder traces = TracesData.newBuilder();
        for (Export export : request) {
            traces.addResourceSpans(ResourceSpans.newBuilder()
                    .setResource(Resource.newBuilder()
                            .addAttributes(attribute("service.name", export.service))
                            .addAttributes(attribute("host.name", export.host)))
                    .addScopeSpans(ScopeSpans.newBuilder().addAllSpans(export.spans)));
        }
        return traces.build().toByteArray();
    }

    /** The numbers are those of the fields in zipkin.proto. */
    static byte[] asZipkin(List<Export> request) {
        UnknownFieldSet.Builder list = UnknownFieldSet.newBuilder();
        request.forEach(export -> addAsZipkin(export, list));
        return list.build().toByteArray();
    }

    private static void addAsZipkin(Export export, UnknownFieldSet.Builder list) {
        for (Span span : export.spans) {
            UnknownFieldSet.Builder out = UnknownFieldSet.newBuilder()
                    .mergeLengthDelimitedField(1, span.getTraceId())
                    .mergeLengthDelimitedField(3, span.getSpanId())
                    .mergeVarintField(4, span.getKind() == Span.SpanKind.SPAN_KIND_CLIENT ? 1 : 2)
                    .mergeLengthDelimitedField(5, span.getNameBytes())
                    .mergeField(
                            6,
                            UnknownFieldSet.Field.newBuilder()
                                    .addFixed64(span.getStartTimeUnixNano() / 1_000)
                                    .build())
                    .mergeVarintField(7, (int) ((span.getEndTimeUnixNano() - span.getStartTimeUnixNano()) / 1_000))
                    .mergeLengthDelimitedField(8, strings(export.service));
            if (!span.getParentSpanId().isEmpty()) {
                out.mergeLengthDelimitedField(2, span.getParentSpanId());
            }
            span.getAttributesList()
                    .forEach(tag -> out.mergeLengthDelimitedField(
                            11, strings(tag.getKey(), tag.getValue().getStringValue())));
            list.mergeLengthDelimitedField(1, out.build().toByteString());
        }
    }

    private static ByteString strings(String... fields) {
        UnknownFieldSet.Builder message = UnknownFieldSet.newBuilder();
        for (int i = 0; i < fields.length; i++) {
            message.mergeLengthDelimitedField(i + 1, ByteString.copyFromUtf8(fields[i]));
        }
        return message.build().toByteString();
    }
}
