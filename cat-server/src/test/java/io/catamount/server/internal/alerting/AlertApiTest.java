package io.catamount.server.internal.alerting;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts in a whole server, from trees at the socket to the API and a webhook. cat-alerting tests the rules themselves. */
class AlertApiTest {
    private static final String RULE =
            "rules: [{name: Checkout, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.1}]}]";
    private static final String SLO = "slos: [{name: Paying, domain: shop, percent: 99.9}]";

    private static AlertingServer rig;
    private static String defaultRules;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        rig = new AlertingServer(data);
        rig.addSender("ops");
        defaultRules = get("alerting").path("yaml").asText();
    }

    @BeforeEach
    void clear() {
        rig.apply("{rules: [], slos: [], routes: []}");
        rig.call("DELETE", "senders/dev", Map.of());
        get("silences").findValuesAsText("id").forEach(id -> rig.call("DELETE", "silences/" + id, Map.of()));
        // Lets the next test's rules begin afresh, even if they have the same names.
        Await.until(() -> get("alerts").path("alerts").isEmpty());
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static JsonNode get(String path) {
        return rig.server.api().get("/api/v1/" + path);
    }

    private static JsonNode failForAMinute() throws IOException {
        return rig.requests(20, 10).judge().path(0);
    }

    private static void rename(String path, String definitionAt, String name) {
        ObjectNode definition = (ObjectNode) get(path.split("/", -1)[0]).at(definitionAt);
        Api.Reply reply = rig.server
                .api()
                .call("PUT", "/api/v1/" + path, definition.put("name", name).toString());
        assertThat(reply.status()).as(reply.body()).isEqualTo(204);
    }

    @Test
    void aRuleThatBreachesTwoLevelsIsOneIncidentWithOneRecoveryForEachSender() throws IOException {

        rig.addSender("dev");
        rig.apply(RULE.replace(
                "0.1}", "0.1, minutes: 3}, {severity: critical, measure: failureRate, atLeast: 0.5, minutes: 3}"));

        assertThat(rig.times(2, one -> one.requests(10, 6)).states()).containsExactly("pending");
        JsonNode alert = rig.requests(10, 6).judge().get(0);
        assertThat(rig.requests(10, 0).states()).isEmpty();

        assertThat(alert.path("severity").asText()).isEqualTo("critical");
        assertThat(alert.path("summary").asText())
                .isEqualTo("The failure rate of requests is 60%; the threshold is at least 50% for 3 minutes.");
        assertThat(rig.server
                        .api()
                        .trace(alert.path("traceUrl").asText().replaceFirst(".*id=([^&]*).*", "$1"))
                        .body())
                .contains("\"failed\":true");
        assertThat(alert.path("traceUrl").asText()).contains("blame=failure", "domain=shop", "role=request");
        assertThat(rig.story(alert))
                .containsExactly("fired", "sent dev", "sent ops", "resolved", "sent dev", "sent ops");
        assertThat(rig.awaitReceived("dev", alert.path("id").asText(), 2)).hasSize(2);
        assertThat(rig.awaitReceived("ops", alert.path("id").asText(), 2))
                .satisfiesExactly(
                        first -> assertThat(first).contains("Critical: Checkout in shop"),
                        second -> assertThat(second).contains("Recovered: Checkout in shop"));
    }

    @Test
    void aSilenceAnAcknowledgementAndAClosingShowInTheAlert() throws IOException {
        rig.apply(RULE + "\nroutes: [{domain: pay, senders: [ops]}]");
        assertThat(rig.call("POST", "silences", Map.of("domain", "sh*", "to", rig.minute + HOUR))
                        .status())
                .isEqualTo(201);
        JsonNode alert = failForAMinute();
        String path = "alerts/" + alert.path("id").asText();

        JsonNode acknowledged =
                rig.call("POST", path + "/acknowledgement", Map.of()).json();
        JsonNode closed = rig.call("DELETE", path, Map.of()).json();

        assertThat(alert.path("since").asLong()).isEqualTo(rig.minute);
        assertThat(alert.path("silenced").asBoolean()).isTrue();
        assertThat(alert.path("unrouted").asBoolean()).isTrue();
        assertThat(acknowledged.path("acknowledgedBy").isTextual()).isTrue();
        assertThat(closed.findValuesAsText("kind")).containsExactly("fired", "silenced", "acknowledged", "lapsed");
        assertThat(rig.history().at("/0/state").asText()).isEqualTo("lapsed");
    }

    @Test
    void aRuleThatIsRenamedKeepsItsAlertAndItsRoute() throws IOException {
        rig.apply(RULE + "\nroutes: [{rule: Checkout, senders: [ops]}]");
        JsonNode alert = failForAMinute();

        rename("rules/Checkout", "/rules/0", "Paying");

        assertThat(get("routes").findValuesAsText("rule")).containsExactly("Paying");
        assertThat(get("alerts/" + alert.path("id").asText()).path("rule").asText())
                .isEqualTo("Paying");
    }

    @Test
    void aRenamedSloStaysSilenced() throws IOException {
        rig.apply(SLO);
        rig.call("POST", "silences", Map.of("rule", "slo:Paying", "to", rig.minute + HOUR));
        JsonNode alert = failForAMinute();

        rename("slos/Paying", "/slos/0/slo", "Paid");

        assertThat(rig.story(failForAMinute())).containsExactly("fired", "silenced");
        assertThat(rig.story(alert)).containsExactly("fired", "silenced");
    }

    @Test
    void aFileRenamesARuleTooButMustNotLeaveItsRouteBehind() throws IOException {
        String routes = "\nroutes: [{rule: Checkout, senders: [ops]}]";
        rig.apply(RULE + routes);
        JsonNode alert = failForAMinute();

        assertThat(rig.tryApply(RULE.replace("Checkout", "Till") + routes).body())
                .contains("line 2: routes[0].rule", "Till");
        rig.apply(RULE.replace("Checkout", "Till"));

        assertThat(failForAMinute().path("id")).isEqualTo(alert.path("id"));
        assertThat(get("routes").findValuesAsText("rule")).containsExactly("Till");
    }

    @Test
    void theServersOwnTroubleGoesToEverySenderIfNoRouteTakesIt() throws IOException {
        rig.apply("""
                rules: [{name: Trouble, source: server, where: {name: refusedTrees}, conditions: [{measure: max, atLeast: 1}]}]
                routes: [{domain: shop, senders: [ops]}]
                """);
        rig.add(new Sender("other").binary(Call.transaction("URL", "/", rig.minute + 48 * HOUR, 1)));

        assertThat(rig.story(rig.skip(1).judge().path(0))).containsExactly("fired", "sent ops");
    }

    @Test
    void aMinuteWithRefusedTreesIsNoRecoveryAndNoProofOfAbsence() throws IOException {
        rig.apply("""
                rules:
                - {name: Failing, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.1}]}
                - {name: Quiet, source: requests, domain: shop, conditions: [{measure: count, atMost: 5}]}
                """);
        rig.requests(10, 5).judge();

        rig.add(rig.shop.binary(Call.transaction("URL", "/pay", rig.minute + 48 * HOUR, 1)));
        JsonNode alerts = rig.requests(3, 0).judge();

        assertThat(alerts)
                .singleElement()
                .satisfies(alert -> assertThat(alert.path("doubt").asText()).isEqualTo("refused"));
        assertThat(rig.requests(3, 0).judge().findValuesAsText("rule")).containsExactly("Quiet");
    }

    @Test
    void aServiceThatDiesWhileTheServerIsDownIsStillMissed() throws IOException {
        rig.apply(
                "rules: [{name: Gone, source: requests, domain: dy*, conditions: [{measure: count, atMost: 0, minutes: 2}]}]");
        rig.add(new Sender("dying").binary(Call.transaction("URL", "/", rig.minute, 1)));
        rig.skip(1).judge();

        rig.server.restartAfter(Duration.ofMinutes(4));

        assertThat(rig.skip(8).states()).containsExactly("firing");
    }

    @Test
    void theDefaultsNoticeFailuresAndTheServersOwnTrouble() throws IOException {
        rig.skip(61).judge();
        rig.apply(defaultRules);
        for (int minute = 0; minute < 3; minute++) {
            rig.add(new Sender("other").binary(Call.transaction("URL", "/", rig.minute + 48 * HOUR, 1)));
            rig.requests(20, 2).judge();
        }

        assertThat(rig.judge())
                .extracting(alert ->
                        alert.path("state").asText() + " " + alert.path("rule").asText() + alert.path("labels"))
                .containsExactlyInAnyOrder(
                        "firing Failing requests{}", "firing Catamount is in trouble{\"name\":\"refusedTrees\"}");
    }

    @Test
    void aBackTestBeginsWithTheServersFirstRecord() throws IOException {
        rig.skip(1).judge();
        String rule =
                "{'name':'Gone','source':'requests','domain':'never','conditions':[{'measure':'count','atMost':0}]}";

        JsonNode firings =
                get("back-test?rule=" + Api.escape(rule.replace('\'', '"'))).at("/backTest/firings");

        assertThat(firings.at("/0/from").asLong()).isEqualTo(NOW + MINUTE);
    }
}
