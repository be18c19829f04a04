package io.catamount.server.internal.jaeger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.catamount.testkit.Api;
import io.catamount.testkit.OtlpRequests;
import io.catamount.testkit.engines.Program;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Jaeger's all-in-one, which {@code JAEGER} names, with every port on loopback. Release 1.31 takes no OTLP, so spans go to it as
 * Thrift, converted by OpenTelemetry's rules for Jaeger.
 */
final class RealJaeger extends Program {
    private final int collectorPort = freePort();

    RealJaeger() throws IOException {
        start();
    }

    @Override
    protected List<String> command() {
        String agentPort = Integer.toString(freePort());
        return Stream.of(
                        // It would trace its own queries.
                        Stream.of(
                                "env",
                                "JAEGER_DISABLED=true",
                                "JAEGER_AGENT_HOST=127.0.0.1",
                                "JAEGER_AGENT_PORT=" + agentPort),
                        Stream.of(
                                requireNonNull(System.getenv("JAEGER")),
                                "--query.http-server.host-port=127.0.0.1:" + port,
                                "--collector.http-server.host-port=127.0.0.1:" + collectorPort,
                                "--processor.jaeger-compact.server-host-port=127.0.0.1:" + agentPort),
                        Stream.of(
                                        "admin.http.host-port",
                                        "query.grpc-server.host-port",
                                        "collector.grpc-server.host-port",
                                        "http-server.host-port",
                                        "processor.jaeger-binary.server-host-port",
                                        "processor.zipkin-compact.server-host-port")
                                .map(flag -> "--" + flag + "=127.0.0.1:" + freePort()))
                .flatMap(words -> words)
                .toList();
    }

    @Override
    protected String readyLine() {
        return "\"status\":\"ready\"";
    }

    Api api() {
        return new Api(port, "");
    }

    void send(ResourceSpans spans) throws IOException, InterruptedException {
        List<KeyValue> resource = spans.getResource().getAttributesList();
        Map<Integer, Object> process =
                Map.of(1, resource.get(0).getValue().getStringValue(), 2, tags(resource.subList(1, resource.size())));
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        write(
                new DataOutputStream(batch),
                Map.of(
                        1,
                        process,
                        2,
                        spans.getScopeSpans(0).getSpansList().stream()
                                .map(RealJaeger::span)
                                .toList()));
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + collectorPort + "/api/traces"))
                                .version(HttpClient.Version.HTTP_1_1)
                                .header("Content-Type", "application/x-thrift")
                                .POST(HttpRequest.BodyPublishers.ofByteArray(batch.toByteArray()))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(202);
    }

    private static Map<Integer, Object> span(Span span) {
        List<Object> tags = new ArrayList<>(tags(span.getAttributesList()));
        tags.addAll(tags(OtlpRequests.attributes(
                "span.kind", span.getKind().name().replace("SPAN_KIND_", "").toLowerCase(Locale.ROOT))));
        if (span.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR) {
            tags.add(Map.of(1, "error", 2, 2, 5, true));
            tags.addAll(tags(OtlpRequests.attributes("otel.status_code", "ERROR")));
        }
        List<Object> references = new ArrayList<>();
        if (!span.getParentSpanId().isEmpty()) {
            references.add(reference(0, span.getTraceId(), span.getParentSpanId()));
        }
        span.getLinksList().forEach(link -> references.add(reference(1, link.getTraceId(), link.getSpanId())));
        return Map.ofEntries(
                Map.entry(1, word(span.getTraceId(), 8)),
                Map.entry(2, word(span.getTraceId(), 0)),
                Map.entry(3, word(span.getSpanId(), 0)),
                Map.entry(4, 0L),
                Map.entry(5, span.getName()),
                Map.entry(6, references),
                Map.entry(7, 0),
                Map.entry(8, span.getStartTimeUnixNano() / 1_000),
                Map.entry(9, (span.getEndTimeUnixNano() - span.getStartTimeUnixNano()) / 1_000),
                Map.entry(10, tags),
                Map.entry(11, span.getEventsList().stream().map(RealJaeger::log).toList()));
    }

    private static Map<Integer, Object> log(Span.Event event) {
        List<KeyValue> fields = new ArrayList<>(OtlpRequests.attributes("event", event.getName()));
        fields.addAll(event.getAttributesList());
        return Map.of(1, event.getTimeUnixNano() / 1_000, 2, tags(fields));
    }

    private static Map<Integer, Object> reference(int type, ByteString trace, ByteString span) {
        return Map.of(1, type, 2, word(trace, 8), 3, word(trace, 0), 4, word(span, 0));
    }

    private static List<Map<Integer, Object>> tags(List<KeyValue> attributes) {
        return attributes.stream()
                .<Map<Integer, Object>>map(one -> switch (one.getValue().getValueCase()) {
                    case INT_VALUE ->
                        Map.of(1, one.getKey(), 2, 3, 6, one.getValue().getIntValue());
                    case DOUBLE_VALUE ->
                        Map.of(1, one.getKey(), 2, 1, 4, one.getValue().getDoubleValue());
                    default -> Map.of(1, one.getKey(), 2, 0, 3, one.getValue().getStringValue());
                })
                .toList();
    }

    private static long word(ByteString id, int at) {
        return ByteBuffer.wrap(id.toByteArray()).getLong(at);
    }

    /** Thrift's binary protocol. A struct is a map by the numbers of its fields, and every list is of structs. */
    private static void write(DataOutputStream out, Map<?, ?> struct) throws IOException {
        for (Map.Entry<?, ?> field : struct.entrySet()) {
            int number = (Integer) field.getKey();
            Object value = field.getValue();
            if (value instanceof Boolean flag) {
                begin(out, 2, number).writeBoolean(flag);
            } else if (value instanceof Double decimal) {
                begin(out, 4, number).writeDouble(decimal);
            } else if (value instanceof Integer small) {
                begin(out, 8, number).writeInt(small);
            } else if (value instanceof Long large) {
                begin(out, 10, number).writeLong(large);
            } else if (value instanceof String text) {
                begin(out, 11, number).writeInt(text.getBytes(UTF_8).length);
                out.write(text.getBytes(UTF_8));
            } else if (value instanceof Map<?, ?> inner) {
                write(begin(out, 12, number), inner);
            } else {
                begin(out, 15, number).writeByte(12);
                out.writeInt(((List<?>) value).size());
                for (Object item : (List<?>) value) {
                    write(out, (Map<?, ?>) item);
                }
            }
        }
        out.writeByte(0);
    }

    private static DataOutputStream begin(DataOutputStream out, int type, int number) throws IOException {
        out.writeByte(type);
        out.writeShort(number);
        return out;
    }
}
