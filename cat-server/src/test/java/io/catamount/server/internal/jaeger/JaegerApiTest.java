package io.catamount.server.internal.jaeger;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static io.catamount.testkit.OtlpRequests.NANOS;
import static io.catamount.testkit.OtlpRequests.hex;
import static io.catamount.testkit.OtlpRequests.id;
import static io.catamount.testkit.OtlpRequests.resource;
import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.traceId;
import static io.catamount.testkit.OtlpRequests.traces;
import static io.catamount.testkit.OtlpRequests.url;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real Jaeger cannot vouch for: CAT's trees, environments and limits. */
class JaegerApiTest {
    private static final long AT = NOW - MINUTE;
    private static final String ENVIRONMENT = "deployment.environment.name";

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
        Otlp.export(server, "traces", traces(in("production", "web"), url(1, 1, 0, "/live"), call(1, "billing")));
        Otlp.export(server, "traces", traces(in("production", "billing"), url(1, 3, 2, "/bill")));
        Otlp.export(server, "traces", traces(in("staging", "web"), url(2, 1, 0, "/trial"), call(2, "billing")));
        Otlp.export(
                server,
                "traces",
                traces(
                        resource("api", ENVIRONMENT, "staging", "service.namespace", "retail"),
                        url(3, 1, 0, "/retail")));
    }

    private static Resource in(String environment, String service) {
        return resource(service, ENVIRONMENT, environment);
    }

    private static Span.Builder call(long trace, String peer) {
        return span(trace, 2, 1, SPAN_KIND_CLIENT, "peer.service", peer);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aServiceOutsideTheDefaultEnvironmentHasItsOwnNameEverywhere() {
        assertThat(texts(get("services")))
                .contains("web", "billing", "web@{staging}", "api@{staging/retail}")
                .doesNotContain("api");
        assertThat(texts(get("services/web/operations"))).contains("GET /live").doesNotContain("GET /trial");
        assertThat(get("traces?service=web").findValuesAsText("traceID")).containsOnly(hex(1));
        JsonNode staging = get("traces?service=" + Api.escape("web@{staging}"));
        assertThat(staging.findValuesAsText("traceID")).containsOnly(hex(2));
        assertThat(staging.findValuesAsText("serviceName")).containsExactly("web@{staging}");
        assertThat(get("dependencies")
                        .valueStream()
                        .map(link -> link.path("parent").asText() + ">"
                                + link.path("child").asText()))
                .contains("web>billing", "web@{staging}>billing@{staging}");
    }

    @Test
    void aSlashInANameMayBeEscapedOrNot() {
        String name = Api.escape("api@{staging/retail}");

        assertThat(texts(get("services/" + name + "/operations"))).containsExactly("GET /retail");
        assertThat(texts(get("services/" + name.replace("%2F", "/") + "/operations")))
                .containsExactly("GET /retail");
    }

    @Test
    void catsTreesAreOneTraceWithTheSameIdsWhicheverIsAskedFor() throws IOException {
        Sender shop = new Sender("Shop");
        Sender stock = new Sender("stock", "10.0.0.2").calledBy(shop.nextId(AT));
        server.deliver(
                stock,
                transaction("Service", "reserve", AT + 2, 5_000)
                        .status("late")
                        .with(event("Error", "Late", AT + 3).status("ERROR").data("Late: no\n\tat a.B.c(B.java:1)")));
        server.deliver(
                shop,
                transaction("URL", "/order/17", AT, 9_500)
                        .data("tenant=acme")
                        .with(
                                event("URL", "URL.Method", AT).data("HTTP/POST /order/17"),
                                transaction("Call", "reserve", AT + 1, 7_000)
                                        .with(event("RemoteCall", "", AT + 1).data(stock.lastId()))));

        JsonNode trace = get("traces/" + stock.lastId()).get(0);

        assertThat(trace.path("traceID").asText()).isEqualTo(shop.lastId());
        assertThat(get("traces/" + shop.lastId())).containsExactly(trace);
        JsonNode spans = trace.path("spans");
        assertThat(spans.findValuesAsText("operationName")).containsExactly("POST /order/17", "reserve", "reserve");
        List<String> ids =
                spans.valueStream().map(span -> span.path("spanID").asText()).toList();
        assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id.matches("[0-9a-f]{16}"));
        assertThat(spans.valueStream()
                        .map(span -> span.at("/references/0/spanID").asText()))
                .containsExactly("", ids.get(0), ids.get(1));
        assertThat(spans.at("/0/startTime").asLong() + " " + spans.at("/0/duration"))
                .isEqualTo(AT * 1_000 + " 9500");
        assertThat(pairs(spans.at("/2/tags")))
                .contains("error=true", "span.kind=server", "cat.status=late", "cat.messageId=" + stock.lastId());
        assertThat(pairs(spans.at("/2/logs/0/fields"))).contains("event=exception", "exception.type=Late");

        assertThat(texts(get("services/Shop/operations"))).containsExactly("POST /order/{num}", "reserve");
        for (String search : List.of(
                "service=Shop&operation=" + Api.escape("POST /order/{num}"),
                "service=Shop&tag=tenant:acme&tag=cat.type:URL&lookback=1h",
                "service=stock&tag=cat.status:late&tag=cat.host:10.0.0.2")) {
            assertThat(get("traces?" + search)).as(search).containsExactly(trace);
        }
        assertThat(get("traces?service=Shop&lookback=30s")).isEmpty();
    }

    @Test
    void aLogLineJoinsItsSpanAndAMissingParentIsSaid() {
        Otlp.export(server, "mailer", url(4, 2, 1, "/send"));
        Otlp.export(
                server,
                "logs",
                LogsData.newBuilder()
                        .addResourceLogs(ResourceLogs.newBuilder()
                                .setResource(resource("mailer"))
                                .addScopeLogs(ScopeLogs.newBuilder()
                                        .addLogRecords(LogRecord.newBuilder()
                                                .setTimeUnixNano(NANOS + 3_000_000)
                                                .setSeverityText("INFO")
                                                .setTraceId(traceId(4))
                                                .setSpanId(id(2))
                                                .setBody(AnyValue.newBuilder().setStringValue("sent")))))
                        .build());

        assertThat(get("traces/" + hex(4)).at("/0/spans")).singleElement().satisfies(span -> {
            assertThat(pairs(span.at("/logs/0/fields"))).containsExactly("level=INFO", "message=sent");
            assertThat(span.at("/references/0/spanID").asText()).isEqualTo("0000000000000001");
            assertThat(span.at("/warnings/0").asText()).contains("not sampled");
        });
    }

    @Test
    void aCallAndItsCalleeThatShareAnIdGetTwo() {
        Otlp.export(server, "caller", url(5, 1, 0, "/a"), call(5, "callee"));
        Otlp.export(server, "callee", url(5, 2, 1, "/b"));

        assertThat(get("traces/" + hex(5))
                        .at("/0/spans")
                        .valueStream()
                        .map(span -> span.path("spanID").asText()))
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void aSearchGoesOnPastPagesThatItsUpperBoundRulesOut() throws IOException {
        server.deliver(
                new Sender("many"),
                IntStream.range(0, 230)
                        .mapToObj(i -> transaction("URL", "/a", AT + i, i < 3 ? 1_000 : 50_000))
                        .toArray(Call[]::new));

        assertThat(get("traces?service=many&maxDuration=2ms")).hasSize(3);
        assertThat(get("traces?service=many")).hasSize(100);
        assertThat(get("traces?service=many&limit=2").findValuesAsText("startTime"))
                .containsExactly((AT + 229) * 1_000 + "", (AT + 228) * 1_000 + "");
    }

    @Test
    void aTraceOrAnAnswerThatIsTooLargeSaysThatItWasCut() throws IOException {
        Sender batch = new Sender("batch");
        Call[] steps = IntStream.range(0, 25_000)
                .mapToObj(i -> transaction("Step", "a", AT, 1))
                .toArray(Call[]::new);
        for (int i = 0; i < 3; i++) {
            server.deliver(batch, transaction("Job", "nightly", AT, 9_000).with(steps));
        }

        Visitor.Answer answer = Visitor.root(server).get("/jaeger/api/traces?service=batch");

        JsonNode found = answer.json();
        assertThat(answer.header("Catamount-Completeness")).isEqualTo("incomplete: capped");
        assertThat(found.at("/errors/0/msg").asText()).contains("further traces are left out");
        assertThat(found.path("data").size()).isEqualTo(2);
        assertThat(found.at("/data/0/spans").size()).isBetween(15_000, 24_000);
        assertThat(found.at("/data/0/spans/0/warnings/0").asText()).contains("over 8 MB");
    }

    @Test
    void aStrangerIsRefusedInJaegersEnvelope() {
        Visitor.Answer answer = new Visitor(server).get("/jaeger/api/services").expect(401);

        assertThat(answer.header("WWW-Authenticate")).isEqualTo("Bearer");
        assertThat(answer.body())
                .startsWith("{\"data\":null,\"total\":0,\"limit\":0,\"offset\":0,\"errors\":[{\"code\":401,");
    }

    private static JsonNode get(String path) {
        return server.api().get("/jaeger/api/" + path).path("data");
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private static List<String> pairs(JsonNode tags) {
        return tags.valueStream()
                .map(tag -> tag.path("key").asText() + "=" + tag.path("value").asText())
                .toList();
    }
}
