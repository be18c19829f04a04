package io.catamount.server.internal.web.openapi;

import static io.catamount.server.OpenApiDocument.pointer;
import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.server.OpenApiDocument;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The OpenAPI document is true of a real server with real traffic. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class OpenApiTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The parameters that are valid only beside others. */
    private static final Map<String, List<String>> COMPANIONS = Map.of(
            "namespace",
            List.of("domain"),
            "date",
            List.of("period"),
            "series",
            List.of("step"),
            "trend",
            List.of("step"),
            "compareFrom",
            List.of("compareTo"),
            "compareTo",
            List.of("compareFrom"));

    private TestServer server;
    private OpenApiDocument document;

    /** Values that only the running server can give. */
    private Map<String, String> issued;

    private String alertId;

    @BeforeAll
    void sendSomethingForEveryReport(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW - HOUR);
        Sender shop = new Sender("shop");
        Sender stock = new Sender("stock", "10.0.1.1");
        server.deliver(
                shop,
                IntStream.range(0, 200)
                        .mapToObj(i -> request(NOW - HOUR, 1_000 + i, "gone"))
                        .toArray(Call[]::new));
        server.api().call("POST", "/api/v1/alerting", """
        {"yaml": "{rules: [{name: a, source: requests, conditions: [{measure: count, atLeast: 1}]}], \
        slos: [{name: b, domain: shop, percent: 99}]}"}""");
        server.api().call("POST", "/api/v1/silences", "{\"to\":" + (NOW + HOUR) + "}");
        server.restartAfter(Duration.ofHours(1).minusMillis(AlertEngine.DELAY_MILLIS));
        server.clock.advance(Duration.ofMillis(AlertEngine.DELAY_MILLIS));
        alertId = Await.until(
                () -> server.api().get("/api/v1/alerts").at("/alerts/0/id").asText(), id -> !id.isEmpty());
        long at = NOW - 5_000;
        server.deliver(stock, transaction("Service", "reserve", at, 500).with(event("Service.app", "shop", at)));
        server.deliver(
                shop,
                IntStream.range(0, 200)
                        .mapToObj(i -> request(at, 2_000_000 + i, "new")
                                .status("500")
                                .with(event("Error", "java.io.IOException", at)
                                        .status("ERROR")
                                        .data("java.io.IOException: no\n\tat a.B.c(B.java:1)")))
                        .toArray(Call[]::new));
        server.deliver(
                shop,
                request(at, 9_000, "new")
                        .with(
                                event("RemoteCall", "", at).data(stock.lastId()),
                                event("RemoteCall", "", at).data(stock.lastId() + "9")));
        String traceId = shop.lastId();
        server.deliver(List.of(
                shop.binary(transaction("URL", "/early", NOW + 48 * HOUR, 1)),
                LoneRecords.metric("shop", at, "pay.time", "T", "41"),
                LoneRecords.heartbeat(
                        "shop", "10.0.0.1", at, "<status><runtime java-version='17'/><thread count='9'/></status>")));
        Await.until(
                () -> server.api().get("/api/v1/live/tree?domain=shop").findValues("children"),
                found -> !found.isEmpty());
        issued = Map.of(
                "environment",
                "(none)",
                "namespace",
                "(none)",
                "id",
                traceId,
                "team",
                "",
                "next",
                server.api().get("/api/v1/traces?domain=shop").path("next").asText());
        document = new OpenApiDocument(server.api().get("/api/v1/openapi.json"));
    }

    private static Call request(long at, long micros, String statement) {
        return transaction("URL", "/pay", at, micros + 4_000)
                .with(
                        transaction("Cache.redis", "cart:get", at, 500),
                        transaction("SQL", statement, at, 500),
                        transaction("SQL", statement, at, 500).with(event("SQL.Database", "trade", at)),
                        transaction("Call", "reserve", at, micros).with(event("Call.app", "stock", at)));
    }

    @AfterAll
    void stop() {
        server.close();
    }

    Stream<String> paths() {
        return document.root.path("paths").propertyStream().map(Map.Entry::getKey);
    }

    Stream<String> readablePaths() {
        return paths().filter(path -> document.root.path("paths").path(path).has("get"));
    }

    @Test
    void theMountedRoutesAreTheDocumentedOnes(@TempDir Path data) throws IOException {
        List<String> mounted = TestServer.mountedRoutes(data);

        assertThat(paths().flatMap(path -> document.root
                        .path("paths")
                        .path(path)
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(method -> !method.equals("parameters"))
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.replaceAll("\\{\\w+}", "*"))))
                .containsExactlyInAnyOrderElementsOf(mounted.stream()
                        .filter(route -> !route.startsWith("HEAD "))
                        .map(route -> route.replaceAll(":\\w+", "*"))
                        // This one only answers 404 for a report that does not exist.
                        .filter(route -> !route.endsWith("/reports/*"))
                        .toList());
    }

    @Test
    void theDocumentIsWholeAndHasTheRunningVersion() {
        assertThat(document.root.at("/info/version"))
                .isEqualTo(server.api().state().path("version"));
        assertThat(document.root.findValuesAsText("$ref"))
                .allSatisfy(ref ->
                        assertThat(document.root.at(ref.substring(1))).as(ref).isNotEmpty());
        assertThat(document.root.findValuesAsText("operationId")).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @MethodSource("readablePaths")
    void everyParameterIsAcceptedAndEveryAnswerFitsItsSchema(String path) throws Exception {
        Map<String, List<String>> values = new LinkedHashMap<>();
        Map<String, String> needed = new HashMap<>();
        for (JsonNode parameter : document.parameters(path)) {
            String name = parameter.path("name").asText();
            assertThat(values.put(name, samples(parameter)))
                    .as("another " + name)
                    .isNull();
            if (parameter.path("required").asBoolean()) {
                needed.put(name, samples(parameter).get(0));
            }
        }
        // Without one, a service that was never deployed is a 404.
        if (path.endsWith("/verdict")) {
            needed.put("version", "2.0");
        }
        assertThat(ask(path, needed, TestServer.TOKEN)).isLessThan(400);
        for (Map.Entry<String, List<String>> parameter : values.entrySet()) {
            for (String value : parameter.getValue()) {
                Map<String, String> given = new HashMap<>(needed);
                given.put(parameter.getKey(), value);
                for (String companion : COMPANIONS.getOrDefault(parameter.getKey(), List.of())) {
                    values.getOrDefault(companion, List.of()).stream()
                            .limit(1)
                            .forEach(its -> given.put(companion, its));
                }
                // Each report has fields of its own.
                given.computeIfPresent(
                        "trend",
                        (name, any) -> server.api()
                                .get(path + "?domain=shop")
                                .path("total")
                                .fieldNames()
                                .next());
                assertThat(ask(path, given, TestServer.TOKEN))
                        .as("%s with %s", path, given)
                        .isLessThan(400);
            }
        }
        boolean open = document.root.at(pointer("paths", path, "get")).has("security");
        assertThat(ask(path, needed, "")).isEqualTo(open ? 200 : 401);
    }

    private List<String> samples(JsonNode parameter) {
        JsonNode schema = parameter.path("schema");
        if (schema.has("enum")) {
            return schema.path("enum").valueStream().map(JsonNode::asText).toList();
        }
        if (schema.path("type").asText().equals("boolean")) {
            return List.of("true", "false");
        }
        List<String> stated = Stream.of(
                        parameter.path("example"),
                        schema.path("default"),
                        schema.path("minimum"),
                        schema.path("maximum"))
                .filter(JsonNode::isValueNode)
                .map(JsonNode::asText)
                .toList();
        return stated.isEmpty()
                ? List.of(issued.getOrDefault(parameter.path("name").asText(), "1"))
                : stated;
    }

    @Test
    void everyReportHasRowsAndFitsItsSchemaWithAllThatCanBeAdded() throws Exception {
        for (String report : server.api().get("/api/v1/reports").findValuesAsText("name")) {
            String path = "/api/v1/reports/" + report;
            assertThat(server.api().get(path + "?domain=shop").path("rows"))
                    .as(report)
                    .isNotEmpty();
            Map<String, String> all =
                    Map.of("domain", "shop", "compare", "previous", "step", "hour", "series", "rows", "detail", "true");
            assertThat(ask(path, all, TestServer.TOKEN)).isEqualTo(200);
        }
    }

    @Test
    void everyChangeToAccountsAndItsAnswerFitTheirSchemas(@TempDir Path data) {
        try (TestServer empty = new TestServer(data, NOW)) {
            Visitor ana = new Visitor(empty);
            String password = Visitor.PASSWORD;
            change(ana, "POST /setup", "", Map.of("code", empty.code(), "name", "ana", "password", password));
            change(ana, "POST /api/v1/users", "", Map.of("name", "bo", "role", "viewer", "password", password));
            change(ana, "PUT /api/v1/users/{name}", "bo", Map.of("role", "editor", "password", password));
            change(ana, "PUT /api/v1/me/password", "", Map.of("current", password, "password", password));
            JsonNode token = change(ana, "POST /api/v1/tokens", "", Map.of("name", "deploys", "role", "viewer"));
            for (String path : List.of("/session", "/api/v1/users", "/api/v1/tokens", "/api/v1/audit")) {
                change(ana, "GET " + path, "", Map.of());
            }
            change(ana, "DELETE /api/v1/tokens/{id}", token.path("id").asText(), Map.of());
            change(ana, "DELETE /api/v1/users/{name}", "bo", Map.of());
            change(ana, "DELETE /session", "", Map.of());
            change(ana, "POST /session", "", Map.of("name", "ana", "password", password));
        }
    }

    private JsonNode change(Visitor visitor, String route, String parameter, Map<String, String> fields) {
        String method = route.substring(0, route.indexOf(' '));
        String path = route.substring(method.length() + 1);
        String operation = pointer("paths", path, method.toLowerCase(Locale.ROOT));
        String json = pointer("content", "application/json", "schema");
        JsonNode body = new ObjectMapper().valueToTree(fields);
        if (!fields.isEmpty()) {
            assertThat(document.faults(operation + "/requestBody" + json, body))
                    .as(route)
                    .isEmpty();
        }
        Visitor.Answer answer =
                visitor.send(method, path.replaceFirst("\\{.*}", parameter), fields.isEmpty() ? "" : body.toString());
        String response = document.follow(operation + "/responses/" + answer.status());
        assertThat(document.root.at(response))
                .as("%s answers %s", route, answer)
                .isNotEmpty();
        if (answer.status() != 204) {
            assertThat(document.faults(response + json, answer.json()))
                    .as(route)
                    .isEmpty();
        }
        return answer.json();
    }

    @Test
    void errorsAreTheDocumentedProblems() throws Exception {
        assertThat(ask("/api/v1/traces/{id}", Map.of("id", "none"), TestServer.TOKEN))
                .isEqualTo(404);
        assertThat(ask("/api/v1/reports/event", Map.of(), TestServer.TOKEN)).isEqualTo(400);
        assertThat(ask("/cat/r/{page}", Map.of("page", "cache"), TestServer.TOKEN))
                .isEqualTo(404);
    }

    @Test
    void aFieldThatIsUndocumentedMissingOrMistypedIsAFault() {
        String schema = pointer(
                "paths", "/api/v1/reports/cross", "get", "responses", "200", "content", "application/json", "schema");
        JsonNode answer = server.api().get("/api/v1/reports/cross?domain=shop");
        assertThat(document.faults(schema, answer)).isEmpty();
        for (String place : List.of("", "/total", "/rows/0", "/rows/0/client", "/completeness")) {
            JsonNode extended = answer.deepCopy();
            ((ObjectNode) extended.at(place)).put("surprise", 1);
            assertThat(document.faults(schema, extended)).as(place).anyMatch(fault -> fault.contains("surprise"));
        }
        assertThat(document.faults(schema, answer.<ObjectNode>deepCopy().without("rows")))
                .isNotEmpty();
        assertThat(document.faults(schema, answer.<ObjectNode>deepCopy().put("from", "now")))
                .isNotEmpty();
    }

    /** Checks the answer against the document, and returns its status. */
    private int ask(String path, Map<String, String> parameters, String token) throws Exception {
        String url = path + "?";
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            String place = "{" + parameter.getKey() + "}";
            String value = Api.escape(path.equals("/api/v1/alerts/{id}") ? alertId : parameter.getValue());
            url = path.contains(place) ? url.replace(place, value) : url + parameter.getKey() + "=" + value + "&";
        }
        HttpResponse<InputStream> answer = CLIENT.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.httpPort() + url))
                        .header("Authorization", "Bearer " + token)
                        .timeout(Duration.ofSeconds(60))
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        int status = answer.statusCode();
        String response =
                document.follow(pointer("paths", path, "get", "responses", status < 400 ? "" + status : "default"));
        String type = answer.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        String content = type.isEmpty() ? response : response + pointer("content", type, "schema");
        try (BufferedReader body = new BufferedReader(new InputStreamReader(answer.body(), UTF_8))) {
            assertThat(document.root.at(content))
                    .as("%s answers %d %s", url, status, type)
                    .isNotEmpty();
            if (type.endsWith("json")) {
                assertThat(document.faults(content, new ObjectMapper().readTree(body)))
                        .as(url)
                        .isEmpty();
            } else if (type.equals("text/event-stream")) {
                JsonNode first = new ObjectMapper().readTree(body.readLine().substring("data: ".length()));
                assertThat(document.faults(content + "/contentSchema", first))
                        .as(url)
                        .isEmpty();
            }
        }
        Set<String> headers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        document.root.at(response + "/headers").forEachEntry((name, header) -> headers.add(name));
        assertThat(answer.headers().map().keySet())
                .as("the headers of " + url)
                .allMatch(name -> !name.matches("(?i)catamount-.*") || headers.contains(name));
        return status;
    }
}
