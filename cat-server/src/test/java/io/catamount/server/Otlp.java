package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.catamount.testkit.Await;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes OTLP requests with the protocol's own classes, and posts them. */
public final class Otlp {
    public static final String PROTOBUF = "application/x-protobuf";
    public static final String JSON = "application/json";
    public static final long NANOS = NOW * 1_000_000;
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Otlp() {}

    public static HttpResponse<byte[]> post(int port, String signal, String type, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/" + signal))
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        return CLIENT.sendAsync(
                        (headers.length > 0 ? request.headers(headers) : request).build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    /** Tries again while the server is busy, as an exporter does, and waits until all is counted. */
    public static void export(TestServer server, String signal, Message request) {
        HttpResponse<byte[]> reply = Await.until(
                () -> post(server.httpPort(), signal, PROTOBUF, request.toByteArray()),
                answer -> answer.statusCode() != 503);
        assertThat(new String(reply.body(), UTF_8)).isEmpty();
        assertThat(reply.statusCode()).isEqualTo(200);
        server.api().awaitSettled(0);
    }

    public static void export(TestServer server, String service, Span.Builder... spans) {
        export(server, "traces", traces(service, spans));
    }

    public static TracesData traces(String service, Span.Builder... spans) {
        return TracesData.newBuilder()
                .addResourceSpans(ResourceSpans.newBuilder()
                        .setResource(resource(service))
                        .addScopeSpans(ScopeSpans.newBuilder()
                                .addAllSpans(Stream.of(spans)
                                        .map(Span.Builder::build)
                                        .toList())))
                .build();
    }

    public static Resource resource(String service) {
        return Resource.newBuilder()
                .addAllAttributes(attributes("service.name", service, "host.name", service + "-1"))
                .build();
    }

    /** It starts as many milliseconds after now as its id, and lasts ten. */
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
                    : AnyValue.newBuilder().setStringValue(keysAndValues[i + 1].toString());
            attributes.add(KeyValue.newBuilder()
                    .setKey(keysAndValues[i].toString())
                    .setValue(value)
                    .build());
        }
        return attributes;
    }

    /** Each row of the hour's report, as these fields with spaces between. A field may be a path such as {@code sql/count}. */
    public static List<String> rows(
            TestServer server, String report, String domain, String fields, String... parameters) {
        return server.api()
                .report(report, domain, TestServer.TEN, TestServer.TEN + TestServer.HOUR, parameters)
                .path("rows")
                .valueStream()
                .map(row -> Stream.of(fields.split(" "))
                        .map(field -> row.at("/" + field).asText())
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    /** Joins are logged after the spans that they repeat, and are not in the books. */
    public static void assertRows(TestServer server, String report, String domain, String fields, String... expected) {
        Await.until(
                () -> rows(server, report, domain, fields),
                Stream.of(expected).sorted().toList()::equals);
    }
}
