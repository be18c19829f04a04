package io.catamount.server.internal.ingest;

import static io.catamount.server.Otlp.assertRows;
import static io.catamount.server.Otlp.export;
import static io.catamount.server.Otlp.inner;
import static io.catamount.server.Otlp.span;
import static io.catamount.server.Otlp.url;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.testkit.Api;
import io.catamount.testkit.Wire;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OTLP through a whole server: what an exporter is told, and what the server adds to the intake. Each test has a service of its own. */
class OtlpPortsTest {
    private static final AtomicLong TRACES = new AtomicLong();
    private static TestServer server;
    private final long trace = TRACES.incrementAndGet();
    private final String service = "service-" + trace;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW, "--mask-keys=ssn", "--mask-pattern=ID\\d{6}");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aSpanInJsonAndItsChildInProtobufAreOneTraceInEitherCase() {
        String id = "0AF1B2C3D4E5F60718293A4B5C6D7E8F";
        String json = """
                {"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%s","spanId":"0000000000000001","kind":2,"name":"订单",
                 "startTimeUnixNano":"%d","endTimeUnixNano":%d,"unknown":{"a":[1]},"parentSpanId":"","status":null,
                 "attributes":[{"key":"n","value":{"intValue":"-3"}},{"key":"l","value":{"arrayValue":{"values":[{"boolValue":true},{"doubleValue":1.5}]}}}]}]}],
                 "resource":{"attributes":[{"key":"service.name","value":{"stringValue":"json"}}]}}]}""".formatted(id, Otlp.NANOS, Otlp.NANOS + 50_000_000);
        HttpResponse<byte[]> reply = post(Otlp.JSON + "; charset=utf-8", json.getBytes(UTF_8));
        export(server, "json", inner(0, 2, 1).setTraceId(ByteString.fromHex(id)));

        assertThat(reply.body()).asString().isEqualTo("{}");
        for (String spelling : List.of(id, id.toLowerCase(Locale.ROOT))) {
            JsonNode found = server.api().trace(spelling).json();
            assertThat(found.path("trees").findValuesAsText("name")).containsSubsequence("订单", "span");
            assertThat(found.findValuesAsText("data")).contains("n=-3&l=[true, 1.5]");
            assertThat(found.at("/trees/1/parent/tree").asInt(-1)).isZero();
        }
        assertThat(server.api()
                        .get("/api/v1/traces?domain=json&type=Service&from=" + TEN + "&to=" + (NOW + 60_000))
                        .findValuesAsText("id"))
                .containsExactly(id.toLowerCase(Locale.ROOT));
    }

    @Test
    void badSpansAreRejectedAndTheRestIsCounted() throws IOException {
        HttpResponse<byte[]> reply = post(
                Otlp.PROTOBUF,
                Otlp.traces(
                                service,
                                url(trace, 1, 0, "/good"),
                                url(trace, 2, 0, "/no-id").clearTraceId(),
                                url(trace, 3, 0, "/1970").setStartTimeUnixNano(1),
                                inner(trace, 4, 5),
                                inner(trace, 5, 4))
                        .toByteArray());

        ExportTraceServiceResponse answer = ExportTraceServiceResponse.parseFrom(reply.body());
        assertThat(answer.getPartialSuccess().getRejectedSpans()).isEqualTo(2);
        assertThat(answer.getPartialSuccess().getErrorMessage()).contains("trace id of 16 bytes");
        assertRows(server, "state", service, "trees refused", "2 2");
    }

    @Test
    void aRetryCountsOnceWhetherOrNotItIsCompressed() throws IOException {
        byte[] request = Otlp.traces(service, url(trace, 1, 0, "/once")).toByteArray();
        assertThat(post(Otlp.PROTOBUF, gzip(request), "Content-Encoding", "gzip")
                        .statusCode())
                .isEqualTo(200);
        assertThat(server.api().trace(Otlp.hex(trace)).status()).isEqualTo(200);
        export(server, service, url(trace, 1, 0, "/once"));

        assertThat(server.count(service, TEN)).isEqualTo(1);
    }

    @Test
    void aRequestThatCannotBeTakenIsToldWhy() throws IOException {
        assertRefused(post(Otlp.PROTOBUF, new byte[] {10, 100, 1}), 400, "runs past the end");
        assertRefused(post(Otlp.JSON, "{\"resourceSpans\":[".getBytes(UTF_8)), 400, "not JSON");
        assertRefused(
                post(
                        Otlp.JSON,
                        "{\"resourceSpans\":[{\"scopeSpans\":[{\"spans\":[{\"traceId\":\"CvGyw9Tl9gc=\"}]}]}]}"
                                .getBytes(UTF_8)),
                400,
                "hexadecimal digits at \\\"/resourceSpans/0/scopeSpans/0/spans/0/traceId");
        assertRefused(post(Otlp.PROTOBUF, new byte[9], "Content-Encoding", "gzip"), 400, "gzip");
        assertRefused(post(Otlp.PROTOBUF, new byte[9], "Content-Encoding", "zstd"), 400, "zstd");
        assertRefused(post(Otlp.PROTOBUF, new byte[9], "Content-Encoding", "br"), 415, "gzip");
        assertRefused(post("text/plain", new byte[0]), 415, "application/x-protobuf");
        assertRefused(post(Otlp.PROTOBUF, new byte[17 << 20]), 413, "larger than");
        assertRefused(post(Otlp.PROTOBUF, gzip(new byte[17 << 20]), "Content-Encoding", "gzip"), 413, "larger than");
        assertThat(post(Otlp.PROTOBUF, "\n\0".repeat(100_001).getBytes(UTF_8)).statusCode())
                .isEqualTo(200);
        assertThat(post(Otlp.PROTOBUF, new byte[0]).statusCode()).isEqualTo(200);
    }

    @Test
    void anExporterIsToldToRetryWhileOtherUploadsFillTheMemory() throws IOException {
        List<Wire> uploads = new ArrayList<>();
        byte[] body = new byte[(int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32) - (4 << 10)];
        for (int i = 0; i < 5; i++) {
            uploads.add(new Wire(server.httpPort()));
            uploads.get(i)
                    .write(
                            ("POST /v1/traces HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Type: application/x-protobuf\r\nContent-Length: "
                                            + (body.length + 1) + "\r\n\r\n")
                                    .getBytes(UTF_8));
            uploads.get(i).write(body);
        }
        List<String> replies = new ArrayList<>();
        for (Wire upload : uploads) {
            try (upload) {
                upload.write(new byte[1]);
                replies.add(upload.readUntilClosed());
            }
        }

        assertThat(replies)
                .anySatisfy(reply ->
                        assertThat(reply).startsWith("HTTP/1.1 503").doesNotContainIgnoringCase("Retry-After"));
        export(server, service, url(trace, 1, 0, "/a"));

        assertRows(server, "transaction", service, "count", "1");
    }

    @Test
    void zstdAndDeflateAreTaken() throws IOException {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(deflated)) {
            Otlp.traces(service, url(trace, 1, 0, "/a")).writeTo(out);
        }

        assertThat(post(Otlp.PROTOBUF, deflated.toByteArray(), "Content-Encoding", "deflate")
                        .statusCode())
                .isEqualTo(200);
        assertThat(post(
                                Otlp.PROTOBUF,
                                Zstd.compress(Otlp.traces(service, url(trace, 2, 0, "/a"))
                                        .toByteArray()),
                                "Content-Encoding",
                                "zstd")
                        .statusCode())
                .isEqualTo(200);
        assertRows(server, "transaction", service, "count", "2");
    }

    @Test
    void aSampledSourceIsScaledUpAndShownAsEstimated() {
        export(server, service, url(trace, 1, 0, "/all").setTraceState("ot=th:0"));
        assertThat(Api.reasons(server.hour(service, TEN))).isEmpty();

        export(server, service, url(trace, 2, 0, "/some").setTraceState("a=b,ot=rv:12;th:c"));
        assertThat(Api.reasons(server.hour(service, TEN))).containsExactly("estimated");
        assertRows(server, "transaction", service, "count estimated", "5 true");
    }

    @Test
    void secretsAreMaskedBeforeTheyAreStored() {
        export(
                server,
                service,
                span(
                        trace,
                        1,
                        0,
                        Span.SpanKind.SPAN_KIND_SERVER,
                        "url.full",
                        "http://a/pay?card=4111111111111111&api_key=k1&n=2",
                        "user.ssn",
                        "1 3",
                        "who",
                        "ID123456"));

        assertThat(server.api().trace(Otlp.hex(trace)).json().findValuesAsText("data"))
                .containsExactly(
                        "url.full=http://a/pay?card=************1111&api_key=**&n=2&user.ssn=***&who=********");
    }

    @Test
    void aServiceWithCatamountsOwnClientIsNamedAsTheCalleeOfAnExportedCall() {
        var request = io.catamount.common.message.Span.builder(SpanKind.TRANSACTION, "URL", "/stock", NOW)
                .build();
        MessageTree callee = MessageTree.builder(new Origin("stock", "stock-1", ""), request)
                .id("stock-1")
                .w3cIds(new W3cIds(7, trace, 3, 2))
                .build();
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(new BlockBuilder()
                            .add(callee)
                            .seal(V1Client.PRODUCER, 1)
                            .bytes()))
                    .isEqualTo(V1Client.OK);
        }
        export(server, service, Otlp.call(trace, 2, 1), url(trace, 1, 0, "/cart"));

        assertRows(server, "dependency", service, "kind caller callee count", "service " + service + " stock 1");
    }

    private static void assertRefused(HttpResponse<byte[]> reply, int status, String why) {
        assertThat(reply.body()).asString().contains(why);
        assertThat(reply.statusCode()).isEqualTo(status);
    }

    private static HttpResponse<byte[]> post(String type, byte[] body, String... headers) {
        return Otlp.post(server.httpPort(), "traces", type, body, headers);
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }
}
