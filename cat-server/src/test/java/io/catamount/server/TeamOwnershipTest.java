package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TwoTeams.apply;
import static io.catamount.server.TwoTeams.tryToApply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.catamount.testkit.receivers.StandIn;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TeamOwnershipTest {
    private static final String BUSY = "source: requests, conditions: [{measure: count, atLeast: 1000}]";
    private TwoTeams teams;
    private Path data;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        data = folder;
        teams = new TwoTeams(folder);
    }

    @AfterAll
    void stop() {
        teams.close();
    }

    private String depotsFile() {
        return teams.server
                .api()
                .get("/api/v1/alerting?team=depot")
                .path("yaml")
                .asText();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'teams': ['retail']", "'domains': ['shop*']"})
    void aTeamsFileReplacesOnlyItsOwnAndNamesNoOthers(String heldTo) {
        Api retail = teams.as("'role': 'editor', " + heldTo);
        String before = depotsFile();

        apply(retail, "{rules: [{name: busy, " + BUSY + "}], slos: [], routes: [], limits: {}}");
        assertThat(apply(retail, retail.get("/api/v1/alerting").path("yaml").asText()))
                .isEmpty();
        assertThat(retail.get("/api/v1/rules").path("rules"))
                .singleElement()
                .satisfies(rule -> assertThat(rule.path("domain").asText()).isEqualTo("shop*"));
        assertThat(Stream.of(
                                "rules: [{name: x, domain: 'shop, stock', " + BUSY + "}]",
                                "rules: [{name: zebra, " + BUSY + "}]",
                                "routes: [{senders: [zebra]}]",
                                "limits: {stock: [{name: x, kind: rate, limit: 1}]}",
                                "team: depot",
                                "senders: []")
                        .map(yaml -> tryToApply(retail, yaml).status()))
                .containsExactly(403, 400, 400, 403, 403, 403);
        assertThat(retail.call("DELETE", "/api/v1/rules/zebra", "").status()).isEqualTo(403);
        assertThat(depotsFile()).isEqualTo(before).contains("slos:\n- name: \"zebra\"", "resource: \"/zebra\"");
        assertThat(teams.server.api().get("/api/v1/alerts").findValuesAsText("domain"))
                .contains("stock");
    }

    @Test
    void aFileOfNoTeamLeavesTheTeamsTheirOwn() {
        String before = depotsFile();

        assertThat(apply(
                        teams.server.api(),
                        "{rules: [{name: fleet, " + BUSY + "}], slos: [], routes: [], senders: [], limits: {}}"))
                .containsExactly("add rule fleet");
        assertThat(apply(
                        teams.server.api(),
                        teams.server.api().get("/api/v1/alerting").path("yaml").asText()))
                .isEmpty();
        assertThat(apply(teams.server.api(), "rules: []")).containsExactly("remove rule fleet");
        assertThat(depotsFile()).isEqualTo(before);
    }

    @Test
    void aFileLeavesWhatAMoreExactTeamOwns() {
        teams.admin("PUT", "teams/cart", "{'name': 'cart', 'domains': ['shop-cart']}");
        teams.admin("PUT", "teams/sre", "{'name': 'sre', 'domains': ['*']}");
        Api admin = teams.server.api();
        apply(
                admin,
                "{team: cart, rules: [{name: cart, " + BUSY
                        + "}], limits: {shop-cart: [{name: cart, kind: rate, limit: 1, type: URL, resource: /}]}}");

        assertThat(apply(admin, "{team: retail, rules: [], limits: {}}")).noneMatch(change -> change.contains("cart"));
        assertThat(admin.get("/api/v1/alerting?team=retail").toString()).doesNotContain("cart");
        assertThat(tryToApply(admin, "{team: sre, rules: []}").body()).contains("has every service");
        assertThat(apply(admin, "{team: cart, rules: [], limits: {}}"))
                .containsExactly("remove rule cart", "remove limit of shop-cart cart");
    }

    @Test
    void thePlatformsRoutesAndLimitsForATeamsServiceLieBesideTheTeams() {
        Api admin = teams.server.api();
        String before = depotsFile();
        String route = "routes: [{domain: stock, severity: %s, senders: [zebra]}]";

        apply(admin, route.formatted("critical"));
        apply(admin, route.formatted("warning"));
        assertThat(apply(admin, before)).isEmpty();
        assertThat(admin.get("/api/v1/routes").findValuesAsText("severity")).containsExactly("warning");
        assertThat(apply(admin, "routes: []")).containsExactly("change routes");
        assertThat(admin.get("/api/v1/alerting").toString()).doesNotContain(TwoTeams.MARK);
        assertThat(apply(admin, "limits: {stock: [{name: all, kind: rate, limit: 1, type: URL, resource: /}]}"))
                .containsExactly("add limit of stock all");
        apply(admin, before);
        assertThat(depotsFile()).isEqualTo(before);
    }

    @Test
    void aRenameStaysOutOfAnotherTeamsRoutes() {
        Api admin = teams.server.api();
        teams.admin("PUT", "teams/mail", "{'name': 'mail', 'domains': ['mail']}");
        apply(admin, "{team: mail, rules: [{name: High, " + BUSY + "}]}");
        apply(admin, "{team: retail, routes: [{rule: 'H*', senders: [retail]}]}");

        apply(admin, "{team: mail, rules: [{name: Outage, " + BUSY + "}]}");
        assertThat(admin.get("/api/v1/routes").toString()).contains("H*").doesNotContain("Outage");
        apply(admin, "{team: retail, routes: []}");
    }

    @Test
    void aNamesakeInATeamsNamespaceIsItsOwnAndBringsNobodyElsesPast() throws IOException {
        teams.admin("PUT", "teams/billing", "{'name': 'billing', 'domains': ['pay-*', 'billing/*']}");
        Api billing = teams.as("'role': 'editor', 'teams': ['billing']");
        Span span = Span.builder(SpanKind.TRANSACTION, "URL", "/own", teams.server.clock.millis())
                .build();
        try (V1Client client = V1Client.registered(teams.server.port())) {
            client.send(new BlockBuilder()
                    .add(MessageTree.builder(
                                    new Origin(new ServiceKey("stock", "", "billing").toString(), "pod", ""), span)
                            .build())
                    .seal(8, 1)
                    .bytes());
        }
        String report = "/api/v1/reports/transaction?domain=stock&by=name";
        Await.until(() -> billing.call(report).body().contains("/own"));

        assertThat(billing.get(report).path("rows").findValuesAsText("name")).containsExactly("/own");
        assertThat(teams.server.api().get(report + "&namespace=billing").toString())
                .doesNotContain("/zebra");
        apply(billing, "rules: [{name: bills, " + BUSY + "}]");
        assertThat(billing.get("/api/v1/rules").findValuesAsText("domain")).contains("pay-*, billing/*");
        assertThat(billing.get(
                                "/api/v1/rule-coverage?rule="
                                        + Api.escape(
                                                "{\"name\": \"x\", \"source\": \"requests\", \"domain\": \"billing/*\", \"conditions\": []}"))
                        .path("coverage")
                        .asText())
                .isEqualTo("unknown");
    }

    @Test
    void aTeamsAdministratorManagesOnlyItsSenders() {
        Api retail = teams.as("'role': 'admin', 'teams': ['retail']");
        String sender = "{\"type\": \"slack\", \"settings\": {\"url\": \"http://127.0.0.1:1/\"}%s}";

        assertThat(retail.call("PUT", "/api/v1/senders/chat", sender.formatted(""))
                        .json()
                        .path("team")
                        .asText())
                .isEqualTo("retail");
        assertThat(Stream.of(
                                retail.call("PUT", "/api/v1/senders/chat", sender.formatted(", \"team\": \"\"")),
                                retail.call("PUT", "/api/v1/senders/zebra", sender.formatted("")),
                                retail.call("DELETE", "/api/v1/senders/zebra", ""),
                                retail.call("DELETE", "/api/v1/senders/chat", ""))
                        .map(Api.Reply::status))
                .containsExactly(403, 403, 403, 204);
    }

    @Test
    void anIngestTokenWritesOnlyItsServicesAndReadsNothing() throws Exception {
        String token = teams.token("'role': 'ingest', 'teams': ['retail']");
        try (V1Client stock = new V1Client(teams.server.port());
                V1Client shop = new V1Client(teams.server.port())) {
            assertThat(stock.register("stock", token)).isEqualTo("UNAUTHORIZED");
            assertThat(shop.register("shop", token)).isEqualTo(V1Client.OK);
            Span span =
                    Span.builder(SpanKind.TRANSACTION, "URL", "/forged", NOW).build();
            assertThat(shop.send(new BlockBuilder()
                            .add(MessageTree.builder(new Origin("stock", "pod", ""), span)
                                    .build())
                            .seal(7, 1)
                            .bytes()))
                    .isNotEqualTo(V1Client.OK);
            assertThat(shop.send(new BlockBuilder()
                            .add(MessageTree.builder(new Origin("shop-2", "pod", ""), span)
                                    .build())
                            .seal(7, 2)
                            .bytes()))
                    .isEqualTo(V1Client.OK);
        }
        for (String service : List.of("shop", "stock")) {
            HttpRequest export = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + teams.server.httpPort() + "/v1/traces"))
                    .headers("Authorization", "Bearer " + token, "Content-Type", "application/x-protobuf")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(
                            OtlpRequests.traces(service, OtlpRequests.url(1, 1, 0, "/forged"))
                                    .toByteArray()))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(export, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(service.equals("shop") ? 200 : 403);
        }
        assertThat(teams.server.api().get("/api/v1/traces?name=/forged").findValuesAsText("domain"))
                .contains("shop")
                .doesNotContain("stock");
        assertThat(new Api(teams.server.httpPort(), token)
                        .call("/api/v1/domains")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void aTokenExpiresAndShowsItsLastUse() {
        long now = teams.server.clock.millis();
        JsonNode made =
                teams.admin("POST", "tokens", "{'name': 'brief', 'role': 'viewer', 'expires': " + (now + 1_000) + "}");
        Api brief = new Api(teams.server.httpPort(), made.path("secret").asText());

        assertThat(brief.call("/api/v1/domains").status()).isEqualTo(200);
        teams.server.clock.advance(Duration.ofSeconds(1));
        assertThat(brief.call("/api/v1/domains").status()).isEqualTo(401);
        assertThat(teams.server.api().get("/api/v1/tokens").path("tokens"))
                .filteredOn(token -> token.path("name").asText().equals("brief"))
                .singleElement()
                .satisfies(token -> assertThat(token.path("lastUsed").asLong()).isEqualTo(NOW));
    }

    @Test
    void noSendersSecretIsInTheStore() throws IOException {
        try (Stream<Path> files = Files.list(data)) {
            for (Path file : files.filter(one -> one.getFileName().toString().startsWith("reports.db"))
                    .toList()) {
                assertThat(new String(Files.readAllBytes(file), UTF_8))
                        .as("%s", file)
                        .doesNotContain(StandIn.TOKEN);
            }
        }
        assertThat(data.resolve("secret-key")).isNotEmptyFile();
    }
}
