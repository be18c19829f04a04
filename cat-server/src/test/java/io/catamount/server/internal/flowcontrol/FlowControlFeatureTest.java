package io.catamount.server.internal.flowcontrol;

import static io.catamount.server.Otlp.assertRows;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules of flow control, from the API to real clients, and their counts back into the reports. Each test has a domain of its own. */
class FlowControlFeatureTest {
    private static final String PAY = "{name: pay, kind: rate, type: URL, resource: /pay, limit: 3}";

    private static final AtomicInteger DOMAINS = new AtomicInteger();

    @TempDir
    static Path folder;

    private static TestServer server;

    private final String domain = "shop" + DOMAINS.incrementAndGet();
    private final List<Catamount> clients = new ArrayList<>();
    private int port = server.port();

    @BeforeAll
    static void start() {
        server = new TestServer(folder.resolve("data"), NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** The next test begins with no limits, at the start of a minute. */
    @AfterEach
    void reset() {
        clients.forEach(Catamount::close);
        call("POST", "alerting", Map.of("yaml", "limits: {}"));
        server.clock.advance(Duration.ofMillis(MINUTE - server.clock.millis() % MINUTE));
    }

    /** It keeps the server's time. */
    private Catamount client(String address, double sample) {
        Catamount cat = ClientOnAClock.start(
                Catamount.builder()
                        .domain(domain)
                        .address(address)
                        .clientSample(sample)
                        .limitsFile(folder.resolve(domain + address).toString()),
                port,
                server.clock);
        clients.add(cat);
        return cat;
    }

    private Api.Reply call(String method, String path, Map<String, ?> body) {
        return server.api()
                .call(
                        method,
                        "/api/v1/" + path,
                        new ObjectMapper().valueToTree(body).toString());
    }

    private void apply(String... rules) {
        Api.Reply reply = call(
                "POST", "alerting", Map.of("yaml", "limits:\n  " + domain + ": [" + String.join(", ", rules) + "]"));
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }

    private JsonNode limits() {
        return server.api().get("/api/v1/limits?domain=" + domain);
    }

    private void awaitVersions(String... versions) {
        Await.until(() -> limits().path("instances").findValuesAsText("version"), List.of(versions)::equals);
    }

    private static long passes(Catamount cat, String type, String name, int calls) {
        return IntStream.range(0, calls)
                .filter(call -> {
                    try (Transaction guarded =
                            cat.guard(type, name).database("orders").peer(type.equals("Call") ? "stock" : null)) {
                        return guarded.refusal() == null;
                    }
                })
                .count();
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 0})
    void blockedCallsAreCountedApartInEveryReportWhetherOrNotTheyAreSentWhole(double sample) {
        apply(
                PAY,
                "{name: db, kind: rate, resource: query, limit: 0}",
                "{name: stock, kind: rate, resource: reserve, limit: 1}");
        Catamount cat = client("10.0.0.1", sample);
        awaitVersions("1");

        assertThat(passes(cat, "URL", "/pay", 10)).isEqualTo(3);
        try (Transaction request = cat.transaction("URL", "/cart")) {
            request.data("passed", passes(cat, "SQL", "query", 4) + passes(cat, "Call", "reserve", 3));
        }
        assertThat(cat.flush(Duration.ofMinutes(1))).isTrue();

        String counts = "count failures blocked";
        assertRows(server, "transaction", domain, "type " + counts, "URL 4 0 7", "SQL 0 0 4", "Call 1 0 2");
        assertRows(server, "top", domain, counts, "4 0 7");
        assertRows(server, "storage", domain, "resource p99Ms " + counts, "orders null 0 0 4");
        assertRows(server, "cross", domain, "client/count client/blocked", "1 2");
        assertRows(server, "dependency", domain, "callee count blocked", "orders 0 4", "stock 1 2");
        assertRows(
                server, "matrix", domain, "name sql/count call/count " + counts, "/pay 0 0 3 0 7", "/cart 0 1 1 0 0");
        assertRows(server, "event", domain, "type count", "Limit.blocked 13", "Limit.seen 17");
        assertRows(server, "problem", domain, "name");
        assertThat(Otlp.rows(server, "event", domain, "name count", "type", "Limit.blocked"))
                .containsExactly("db 4", "pay 7", "stock 2");
        server.clock.advance(Duration.ofSeconds(5));
        Await.until(
                () -> server.api()
                        .get("/api/v1/live?domain=" + domain + "&name=/pay")
                        .at("/rows/0"),
                row -> row.path("blocked").asInt() == 7 && row.path("count").asInt() == 3);
    }

    @Test
    void rulesOutlastARestartOfTheServerAndOfTheApplicationAndHoldWhileTheServerIsDown() {
        String cart = "{name: cart, kind: rate, resource: /cart, limit: 2}";
        apply(PAY, cart);
        Catamount first = client("10.0.0.1", 1);
        awaitVersions("1");
        first.close();
        server.close();

        assertThat(passes(client("10.0.0.1", 1), "URL", "/pay", 10)).isEqualTo(3);

        server.restartAfter(Duration.ofSeconds(1));
        port = server.port();
        Catamount cat = client("10.0.0.1", 1);
        List<Object> rules =
                new ArrayList<>(limits().path("rules").valueStream().toList());
        rules.add(Map.of("name", "find", "kind", "rate", "resource", "/find", "limit", 1));
        assertThat(call("PUT", "limits", Map.of("domain", domain, "version", 1, "rules", rules))
                        .json()
                        .path("rules")
                        .findValuesAsText("name"))
                .containsExactly("pay", "cart", "find");
        awaitVersions("2");
        assertThat(Stream.of("/pay", "/cart", "/find"))
                .map(name -> passes(cat, "URL", name, 10))
                .containsExactly(3L, 2L, 1L);
    }

    @Test
    void aRollbackIsANewVersionOnRecordAndAStaleEditIsRefused() {
        apply(PAY);
        apply(PAY);
        apply(PAY.replace("3", "0"));
        Catamount cat = client("10.0.0.1", 1);
        awaitVersions("2");

        assertThat(call("PUT", "limits", Map.of("domain", domain, "version", 1, "rules", List.of()))
                        .status())
                .isEqualTo(409);
        assertThat(call("POST", "limits/rollback", Map.of("domain", domain, "to", 9))
                        .status())
                .isEqualTo(404);
        call("POST", "limits/rollback", Map.of("domain", domain, "to", 1));

        awaitVersions("3");
        assertThat(passes(cat, "URL", "/pay", 10)).isEqualTo(3);
        assertThat(server.api().get("/api/v1/limits/versions?domain=" + domain).findValuesAsText("note"))
                .containsExactly("Rolled back to version 1", "Applied from a file", "Applied from a file");
        assertThat(server.api().call("/api/v1/audit").body())
                .contains("version 3, change limit pay", "add limit of " + domain + " pay");
    }

    @Test
    void aSharedLimitFollowsTheTrafficAndTheInstancesThatAreLeft() {
        apply("{name: pay, kind: rate, resource: /pay, limit: 102, shared: true}");
        server.clock.advance(Duration.ofSeconds(10));
        Catamount busy = client("10.0.0.1", 0);
        Catamount quiet = client("10.0.0.2", 0);
        awaitShares(51, 51);

        passes(busy, "URL", "/pay", 400);
        passes(quiet, "URL", "/pay", 100);
        server.clock.advance(Duration.ofSeconds(1));
        awaitShares(78, 24);
        AtomicLong passed = new AtomicLong();
        Await.until(() -> passed.addAndGet(passes(busy, "URL", "/pay", 300)), inAll -> inAll == 78);

        quiet.close();
        awaitShares(102);
    }

    private void awaitShares(Integer... shares) {
        Await.until(
                () -> limits().findValues("shares").stream()
                        .map(own -> own.path("pay").asInt())
                        .toList(),
                List.of(shares)::equals);
    }

    @Test
    void alertsFireOnBlocksAndOnAnOpenBreaker() {
        apply(PAY, "{name: bank, kind: error_count, resource: charge, limit: 0, minCalls: 1}");
        call(
                "PUT",
                "rules/Blocked",
                Map.of(
                        "name",
                        "Blocked",
                        "source",
                        "requests",
                        "conditions",
                        List.of(Map.of("measure", "blockedRate", "atLeast", 0.7, "minCount", 10))));
        Catamount cat = client("10.0.0.1", 1);
        awaitVersions("1");
        passes(cat, "URL", "/pay", 10);
        cat.guard("Call", "charge").status("down").close();
        server.clock.advance(Duration.ofSeconds(1));
        assertRows(server, "event", domain, "type count", "Limit.blocked 7", "Limit.open 1", "Limit.seen 11");
        Await.until(() -> limits().at("/instances/0/openBreakers/0").asText().equals("bank"));

        server.clock.advance(Duration.ofSeconds(75));
        Await.until(
                () -> Set.copyOf(server.api()
                        .get("/api/v1/alerts?domain=" + domain)
                        .path("alerts")
                        .findValuesAsText("rule")),
                Set.of("Blocked", "Circuit breaker open")::equals);
    }

    @Test
    void aFileNamesTheLineOfABadRuleAndItsExportAppliesAsNoChange() {
        apply(PAY, "{name: 热点, kind: rate, resource: /sku, limit: 5, parameter: id, exceptions: {'7': 50}}");

        Api.Reply bad = call(
                "POST",
                "alerting",
                Map.of(
                        "yaml",
                        "\uFEFFlimits:\r\n  shop:\r\n    - name: b\r\n      kind: error_ratio\r\n      resource: x\r\n      limit: 50\r\n"));
        assertThat(bad.json().path("detail").asText())
                .startsWith("line 6: limits.shop[0].limit: a share is from 0 to 1");
        assertThat(call(
                                "POST",
                                "alerting",
                                Map.of("yaml", "limits: {shop: [{name: a, kind: rate, resource: , limit: 5}]}"))
                        .body())
                .contains("resource: give it a value");
        String exported = server.api().get("/api/v1/alerting").path("yaml").asText();
        assertThat(call("POST", "alerting", Map.of("yaml", exported)).json().path("changes"))
                .isEmpty();
        assertThat(call("POST", "alerting", Map.of("yaml", "limits: {}")).json().path("changes"))
                .map(JsonNode::asText)
                .containsExactly("remove limit of " + domain + " pay", "remove limit of " + domain + " 热点");
    }

    @Test
    void aProposalLeavesRoomAboveTheHealthyPeakButNotPastAKnownOverload() throws IOException {
        String path = "/api/v1/limits/proposal?domain=" + domain + "&type=URL&name=/pay";
        assertThat(server.api().call(path).status()).isEqualTo(404);
        serve(5, 600, 10);
        serve(4, 600, 10);
        serve(3, 1_500, 12);
        assertThat(server.api().get(path).path("perSecond").asInt()).isEqualTo(68);

        serve(2, 3_000, 900);
        JsonNode proposal = server.api().get(path);
        assertThat(Stream.of("perSecond", "healthyPeak", "strainedFrom"))
                .map(field -> proposal.path(field).asInt())
                .containsExactly(50, 25, 50);
        assertThat(proposal.path("reasons").toString())
                .contains("less than a day", "served 25 calls a second", "from 50 a second");
    }

    private void serve(int minutesAgo, int calls, long millis) throws IOException {
        server.deliver(
                new Sender(domain),
                IntStream.range(0, calls)
                        .mapToObj(call ->
                                Call.transaction("URL", "/pay", NOW - minutesAgo * MINUTE + call, millis * 1_000))
                        .toArray(Call[]::new));
    }
}
