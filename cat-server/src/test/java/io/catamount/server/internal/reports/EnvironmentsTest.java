package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Environments and namespaces, through every route that takes a domain. */
class EnvironmentsTest {
    private static final String ENVIRONMENT = "deployment.environment.name";
    private static final AtomicLong TRACES = new AtomicLong();
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW, "--environment-map", "pay-*@10.1.0.0/16=staging, pay-*=production/payments");
        server.deliver(
                new Sender("shop"),
                Call.transaction("URL", "/pay", NOW - 20 * MINUTE, 1_000)
                        .with(Call.transaction("Call", "take", NOW - 20 * MINUTE, 5)
                                .with(Call.event("Call.app", "stock", NOW - 20 * MINUTE))));
        send(3, 0, Otlp.resource("shop", ENVIRONMENT, "production"));
        send(5, 5, Otlp.resource("shop", "deployment.environment", "staging"));
        send(10, 0, Otlp.resource("api", ENVIRONMENT, "production", "k8s.namespace.name", "a"));
        send(
                10,
                10,
                Otlp.resource("api", ENVIRONMENT, "production", "service.namespace", "b", "k8s.namespace.name", "a"));
        send(1, 0, Otlp.resource("stock", ENVIRONMENT, "production", "service.namespace", "depot"));
        send(2, 0, Otlp.resource("stock", ENVIRONMENT, "staging", "service.namespace", "depot"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void send(int count, int failures, Resource resource) {
        Span.Builder[] spans = IntStream.range(0, count)
                .mapToObj(i -> Otlp.url(TRACES.incrementAndGet(), 1, 0, "/pay")
                        .addAllAttributes(Otlp.attributes("http.response.status_code", i < failures ? 500 : 200)))
                .toArray(Span.Builder[]::new);
        Otlp.export(server, "traces", Otlp.traces(resource, spans));
    }

    private static JsonNode get(String path) {
        return server.api().get("/api/v1/" + path);
    }

    private static List<String> rows(JsonNode list, String... fields) {
        return list.valueStream()
                .map(row -> Stream.of(fields)
                        .map(field -> row.at("/" + field).asText())
                        .collect(Collectors.joining(" "))
                        .strip())
                .sorted()
                .toList();
    }

    @Test
    void aNameAloneIsTheDefaultEnvironmentWithItsPastAndNamesTheOthers() {
        JsonNode report = get("reports/transaction?domain=shop&type=URL");

        assertThat(rows(report.path("rows"), "count", "failures")).containsExactly("4 0");
        assertThat(report.path("environment").asText()).isEqualTo("production");
        assertThat(report.path("others")).hasToString("[{},{\"environment\":\"staging\"}]");
        assertThat(Api.reasons(report)).containsExactly("unlabelledPast");
        assertThat(Api.reasons(get("reports/transaction?domain=shop&from=" + NOW)))
                .isEmpty();
        assertThat(get("traces?domain=shop").path("traces")).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "shop&environment=staging, 5, 5",
        "shop&environment=(none), 1, 0",
        "shop&environment=test, 0, 0",
        "api, 10, 0",
        "api&namespace=b, 10, 10",
        "b/api, 10, 10",
        "api@%7Bproduction/b%7D, 10, 10"
    })
    void labelsChooseAndNothingIsSummed(String service, int count, int failures) {
        assertThat(get("reports/transaction?type=URL&domain=" + service)
                        .at("/total/count")
                        .asInt())
                .isEqualTo(count);
        assertThat(get("traces?failed=true&domain=" + service).path("traces")).hasSize(failures);
        assertThat(get("changes?domain=" + service).at("/requests/failures").asInt())
                .isEqualTo(failures);
        assertThat(server.api()
                        .call("/cat/r/t?forceDownload=xml&domain=" + service)
                        .body()
                        .contains("failCount=\"" + failures + "\""))
                .isEqualTo(count > 0);
    }

    @Test
    void answersAcrossDomainsAreForOneEnvironment() {
        assertThat(rows(get("reports/top").path("rows"), "domain", "count"))
                .contains("a/api 10", "b/api 10", "shop 3", "stock 1");
        assertThat(rows(get("reports/top?namespace=b").path("rows"), "domain", "count"))
                .containsExactly("b/api 10");
        assertThat(rows(
                        get("reports/top?environment=staging&where.domain=stock")
                                .path("rows"),
                        "domain",
                        "count"))
                .containsExactly("stock 2");
        assertThat(rows(get("instances?environment=staging&namespace=depot").path("instances"), "domain", "host"))
                .containsExactly("stock stock-1");
        assertThat(get("domains").path("environments")).hasToString("[\"production\",\"(none)\",\"staging\"]");
        assertThat(rows(get("domains?namespace=a").path("domains"), "name", "environment", "qualifiedName"))
                .containsExactly("api production a/api");
    }

    @Test
    void exportsCarryTheLabels() {
        assertThat(server.api()
                        .call("/api/v1/reports/top?environment=staging&format=csv")
                        .body())
                .contains(",environment,")
                .contains(",staging,");
        Await.until(
                () -> server.api().call("/metrics/applications?domain=api").body(),
                text -> text.contains(
                        "failures_total{domain=\"api\",environment=\"production\",name=\"/pay\",namespace=\"b\",type=\"URL\"} 10"));
    }

    @Test
    void catsClientsAreLabelledByTheMapAndTheirPeersAreInTheirOwnEnvironment() throws IOException {
        Call paying = Call.transaction("URL", "/pay", NOW, 9)
                .with(Call.transaction("Call", "take", NOW, 5).with(Call.event("Call.app", "stock", NOW)));
        server.deliver(new Sender("pay-gate", "10.1.2.3"), paying, paying);
        server.deliver(new Sender("pay-gate", "10.2.2.3"), paying);

        assertThat(rows(
                        get("reports/dependency?domain=stock&environment=staging")
                                .path("rows"),
                        "caller",
                        "callee",
                        "count"))
                .containsExactly("pay-gate stock 2");
        assertThat(rows(
                        get("reports/dependency?domain=stock&caller=pay-gate").path("rows"),
                        "caller",
                        "callee",
                        "count"))
                .containsExactly("pay-gate stock 1");
        assertThat(get("reports/top?domain=pay-gate").path("namespace").asText())
                .isEqualTo("payments");
    }

    @Test
    void ourClientNamesItsLabelsAndItsAttributesAndGetsTheLimitsOfItsEnvironment() {
        assertThat(server.api().call("PUT", "/api/v1/limits", """
 {"domain": "till", "rules": [{"name": "shut", "kind": "rate", "resource": "/pay", "limit": 0, "environment": "staging"}]}""").status()).isEqualTo(200);
        try (Catamount production = client("production");
                Catamount staging = client("staging")) {
            for (String environment : List.of("production", "staging")) {
                Await.until(() -> get("limits?domain=till&environment=" + environment)
                                .at("/instances/0/version")
                                .asInt()
                        == 1);
            }
            try (Transaction refused = staging.guard("URL", "/pay")) {
                assertThat(refused.refusal()).isNotNull();
            }
            Transaction paid = production
                    .guard("URL", "/pay")
                    .attribute("items", 3)
                    .attribute("gift", true)
                    .attribute("note", "a=b&c")
                    .attribute("password", "x");
            assertThat(paid.refusal()).isNull();
            paid.close();
            assertThat(production.flush(Duration.ofSeconds(20))).isTrue();

            JsonNode trace = server.api().trace(paid.traceId()).json();
            assertThat(trace.at("/trees/0/spans/0/attributes"))
                    .hasToString("{\"items\":3,\"gift\":true,\"note\":\"a=b&c\",\"password\":\"***\"}");
            assertThat(rows(trace.path("trees"), "domain", "environment")).containsExactly("till production");
            assertThat(trace.at("/resources/0/service.version").asText()).isEqualTo("1.2");
        }
    }

    private static Catamount client(String environment) {
        return ClientOnAClock.start(
                Catamount.builder().domain("till").environment(environment).version("1.2"),
                server.port(),
                server.clock);
    }

    @Test
    void thePastStaysWithItsFirstHeirHoweverEarlyThatOnesCallsBegan(@TempDir Path data) throws IOException {
        try (TestServer own = new TestServer(data, NOW)) {
            own.deliver(new Sender("job"), Call.transaction("URL", "/", NOW - 20 * MINUTE, 1_000));
            long longAgo = (NOW - 30 * MINUTE) * 1_000_000;
            Otlp.export(
                    own,
                    "traces",
                    Otlp.traces(
                            Otlp.resource("job", ENVIRONMENT, "production", "service.namespace", "zeta"),
                            Otlp.url(1, 1, 0, "/").setStartTimeUnixNano(longAgo)));
            own.clock.advance(Duration.ofSeconds(1));
            Otlp.export(
                    own,
                    "traces",
                    Otlp.traces(
                            Otlp.resource("job", ENVIRONMENT, "production", "service.namespace", "alpha"),
                            Otlp.url(2, 1, 0, "/")));
            Otlp.export(
                    own,
                    "traces",
                    Otlp.traces(Otlp.resource("tiny", ENVIRONMENT, "Production"), Otlp.url(3, 1, 0, "/")));

            assertThat(Stream.of("zeta", "alpha")
                            .map(namespace -> own.api()
                                    .get("/api/v1/reports/transaction?domain=job&namespace=" + namespace)
                                    .at("/total/count")
                                    .asInt()))
                    .containsExactly(2, 1);
            assertThat(own.api().get("/api/v1/reports/top").path("environment").asText())
                    .isEqualTo("production");
        }
    }
}
