package io.catamount.server.internal.jaeger;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.OtlpRequests.NANOS;
import static io.catamount.testkit.OtlpRequests.attributes;
import static io.catamount.testkit.OtlpRequests.hex;
import static io.catamount.testkit.OtlpRequests.id;
import static io.catamount.testkit.OtlpRequests.inner;
import static io.catamount.testkit.OtlpRequests.resource;
import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.sql;
import static io.catamount.testkit.OtlpRequests.traceId;
import static io.catamount.testkit.OtlpRequests.traces;
import static io.catamount.testkit.OtlpRequests.url;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CLIENT;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same spans go to a real Jaeger and to this server, and whole answers are compared. */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "JAEGER", matches = ".+")
class AgreesWithJaegerTest {
    private static final String RANGE =
            "&start=" + (NOW - HOUR) * 1_000 + "&end=" + (NOW + HOUR) * 1_000 + "&lookback=custom";
    private static final Status FAILED =
            Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR).build();

    private static TestServer server;
    private static RealJaeger jaeger;

    @BeforeAll
    static void sendTheSameSpans(@TempDir Path data) throws IOException, InterruptedException {
        server = new TestServer(data, NOW);
        jaeger = new RealJaeger();
        Span.Event.Builder event = Span.Event.newBuilder().setTimeUnixNano(NANOS + 5_000_000);
        for (TracesData batch : List.of(
                // A child that comes ahead of its parent, as exporters send them.
                traces(resource("shop", "service.version", "1.4"), sql(1, 2, 1).setName("SELECT item")),
                traces(
                        resource("shop", "service.version", "1.4"),
                        url(1, 1, 0, "/pay")
                                .setName("GET /pay")
                                .setEndTimeUnixNano(NANOS + 250_123_000)
                                .addAllAttributes(attributes("tenant.id", "acme", "items", 3, "weight", 1.5))
                                .addEvents(
                                        event.clone().setName("cache miss").addAllAttributes(attributes("tries", 2))),
                        span(
                                        1,
                                        3,
                                        1,
                                        SPAN_KIND_CLIENT,
                                        "http.request.method",
                                        "GET",
                                        "url.template",
                                        "/stock/{id}",
                                        "peer.service",
                                        "stock")
                                .setName("GET /stock/{id}")
                                .setEndTimeUnixNano(NANOS + 40_000_000),
                        inner(1, 5, 1).setName("price the cart"),
                        span(1, 6, 1, SPAN_KIND_PRODUCER).setName("send orders"),
                        url(2, 1, 0, "/browse")
                                .setName("GET /browse")
                                .addAllAttributes(attributes("tenant.id", "globex"))),
                traces(
                        "stock",
                        url(1, 4, 3, "/stock/{id}")
                                .setName("GET /stock/{id}")
                                .setStatus(FAILED)
                                .addEvents(event.clone()
                                        .setName("exception")
                                        .addAllAttributes(attributes(
                                                "exception.type", "OutOfStock", "exception.message", "none left")))),
                traces(
                        "worker",
                        span(3, 7, 0, SPAN_KIND_CONSUMER)
                                .setName("process orders")
                                .addLinks(Span.Link.newBuilder()
                                        .setTraceId(traceId(1))
                                        .setSpanId(id(6)))))) {
            Otlp.export(server, "traces", batch);
            jaeger.send(batch.getResourceSpans(0));
        }
        server.clock.advance(Duration.ofMinutes(2));
        Await.until(() -> jaeger.api()
                        .call("/api/traces?traceID=" + hex(1) + "&traceID=" + hex(2) + "&traceID=" + hex(3))
                        .json()
                        .findValues("operationName")
                        .size()
                == 8);
    }

    @AfterAll
    static void stop() {
        try (RealJaeger unused = jaeger) {
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "services",
                "services/shop/operations",
                "services/worker/operations",
                "operations?service=nobody",
                "operations?service=shop",
                "operations?service=worker",
                "operations?service=shop&spanKind=client"
            })
    void listsTheSameNames(String path) {
        assertSameAnswer(path);
    }

    @ParameterizedTest
    @CsvSource({"1, 6", "2, 1", "3, 1"})
    void givesTheSameTrace(int trace, int spans) {
        assertThat(assertSameAnswer("traces/" + hex(trace)).at("/data/0/spans")).hasSize(spans);
    }

    @Test
    void takesTheSameIds() {
        assertSameAnswer("traces/" + hex(1).replaceFirst("^0+", ""));
        assertSameAnswer("traces?traceID=" + hex(2) + "&traceID=" + hex(9) + "&traceID=" + hex(3));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            service=shop                                             | 2
            service=stock                                            | 1
            service=nobody                                           | 0
            service=shop&operation=GET /pay                          | 1
            service=shop&operation=POST /pay                         | 0
            service=shop&operation=SELECT item                       | 1
            service=stock&operation=GET /pay                         | 0
            service=shop&tags={"tenant.id":"acme"}                   | 1
            service=shop&tags={"tenant.id":"acme","db.name":"orders"} | 0
            service=shop&tag=tenant.id:acme&tag=items:3              | 1
            service=shop&tag=service.version:1.4                     | 2
            service=shop&tag=span.kind:producer                      | 1
            service=stock&tags={"error":"true"}                      | 1
            service=shop&tags={"error":"true"}                       | 0
            service=shop&minDuration=100ms                           | 1
            service=shop&minDuration=20ms&maxDuration=0.05s          | 1
            service=shop&minDuration=50ms&maxDuration=200ms          | 0
            service=shop&operation=GET /pay&maxDuration=100000us     | 0
            """)
    void findsTheSameTraces(String query, int found) {
        String escaped = Api.escape(query).replace("%3D", "=").replace("%26", "&");
        assertThat(assertSameAnswer("traces?" + escaped + RANGE).path("data")).hasSize(found);
    }

    @Test
    void findsNothingOutsideTheRange() {
        assertThat(assertSameAnswer("traces?service=shop&start=" + (NOW + 900) * 1_000 + "&end=" + (NOW + HOUR) * 1_000)
                        .path("data"))
                .isEmpty();
    }

    @Test
    void countsTheSameDependencies() {
        String path = "dependencies?endTs=" + (NOW + HOUR) + "&lookback=" + 2 * HOUR;
        assertThat(assertSameAnswer(path).path("data"))
                .hasToString("[{\"parent\":\"shop\",\"child\":\"stock\",\"callCount\":1}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"traces", "operations", "traces/abc123", "traces?service=shop&minDuration=2s&maxDuration=1s"})
    void failsInTheSameWords(String path) {
        assertThat(assertSameAnswer(path).at("/errors/0/code").asInt()).isGreaterThanOrEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"minDuration=5", "start=yesterday", "tags=%7B", "tag=error", "limit=x"})
    void refusesTheSameParameters(String parameter) {
        Api.Reply theirs = jaeger.api().call("/api/traces?service=shop&" + parameter);
        Api.Reply ours = server.api().call("/jaeger/api/traces?service=shop&" + parameter);

        assertThat(ours.status()).isEqualTo(theirs.status()).isEqualTo(400);
        assertThat(ours.body().replaceFirst("(?s)\"msg\":.*", ""))
                .isEqualTo(theirs.body().replaceFirst("(?s)\"msg\":.*", ""));
    }

    private static JsonNode assertSameAnswer(String path) {
        Api.Reply theirs = jaeger.api().call("/api/" + path);
        Api.Reply ours = server.api().call("/jaeger/api/" + path);
        assertThat(ours.status()).as(ours.body()).isEqualTo(theirs.status());
        assertThat(canonical(ours.json())).isEqualTo(canonical(theirs.json()));
        return ours.json();
    }

    /** Order means nothing, and nor do the numbers of processes. The tags that each server adds are left out. */
    private static String canonical(JsonNode answer) {
        for (JsonNode trace : answer.path("data")) {
            if (trace instanceof ObjectNode whole && whole.has("spans")) {
                whole.path("spans")
                        .forEach(span -> ((ObjectNode) span)
                                .set(
                                        "processID",
                                        whole.path("processes")
                                                .path(span.path("processID").asText())));
                whole.put("processes", whole.path("processes").size());
            }
        }
        return sorted(answer);
    }

    private static String sorted(JsonNode node) {
        if (node instanceof ArrayNode items) {
            Stream<JsonNode> shared = items.valueStream()
                    .filter(item -> !item.path("key").asText().matches("cat\\..*|internal\\.span\\.format"));
            return shared.map(AgreesWithJaegerTest::sorted).sorted().toList().toString();
        }
        Map<String, String> fields = new TreeMap<>();
        node.forEachEntry((name, value) -> fields.put(name, sorted(value)));
        return node.isObject() ? fields.toString() : node.toString();
    }
}
