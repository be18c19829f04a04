package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of an alert when its rule is edited, and who hears of it. */
class FiringRuleEditsTest {
    private static final String RULE =
            "rules: [{name: Checkout, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.1}]}]";

    private AlertingFixture rig;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        rig = new AlertingFixture(data);
        rig.addSender("ops");
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void anEditIsNoRecovery() throws IOException {
        String failing = "measure: failureRate, atLeast: 0.1";
        rig.define(file(Collections.nCopies(5, failing), List.of("99.9", "99.9")));
        List<Incident> alerts = rig.requests(20, 10).evaluate();

        rig.define(file(
                List.of(
                        "measure: p99, atLeast: 500",
                        "measure: count, atLeast: 20",
                        "measure: failureRate, atLeast: 0.9",
                        "measure: failureRate, atMost: 0.1",
                        failing + ", and: [{measure: mean, atLeast: 500}]"),
                List.of("99.9, slowMs: 300", "50")));
        rig.requests(20, 10).requests(10, 5).evaluate();

        assertThat(alerts)
                .hasSize(7)
                .allSatisfy(alert ->
                        assertThat(rig.story(alert)).containsExactly("fired", "sent ops", "lapsed", "sent ops"));
    }

    /** With a rule for each condition, and an SLO for each percentage. */
    private static String file(List<String> conditions, List<String> percents) {
        StringBuilder yaml = new StringBuilder("rules:");
        for (int i = 0; i < conditions.size(); i++) {
            yaml.append("\n- {name: R%d, source: requests, conditions: [{%s}]}".formatted(i, conditions.get(i)));
        }
        yaml.append("\nslos:");
        for (int i = 0; i < percents.size(); i++) {
            yaml.append("\n- {name: S%d, domain: shop, percent: %s}".formatted(i, percents.get(i)));
        }
        return yaml.toString();
    }

    @Test
    void anAlertThatBreachesAfterAnEditGoesOnAndRecovers() throws IOException {
        rig.define(RULE);
        Incident alert = rig.requests(20, 10).evaluate().get(0);

        rig.define(RULE.replace("0.1", "0.2").replace("shop", "'shop, pay'"));
        rig.requests(20, 10).evaluate().get(0);
        rig.requests(20, 0).evaluate();

        assertThat(rig.story(alert)).containsExactly("fired", "sent ops", "resolved", "sent ops");
    }

    @Test
    void aRenamedRuleKeepsItsRoutesAndItsAlertAcrossARestart() throws IOException {
        rig.define(RULE + "\nroutes: [{rule: Checkout, senders: [ops]}, {rule: Check*, senders: [ops]}]");
        Incident alert = rig.requests(20, 10).evaluate().get(0);

        Map<String, String> newNames = Map.of("Checkout", "Paying");
        rig.service.engine.redefine(
                rig.edited(RULE.replace("Checkout", "Paying")).withRenames(newNames), newNames);
        rig.restartAfter(Duration.ZERO);
        Incident renamed = rig.requests(20, 10).evaluate().get(0);
        rig.requests(20, 0).evaluate();

        assertThat(rig.service.rules.current().routes())
                .extracting(route -> route.rule().orElseThrow())
                .containsExactly("Paying", "Check*, Paying");
        assertThat(renamed.alert().id()).isEqualTo(alert.alert().id());
        assertThat(renamed.alert().rule()).isEqualTo("Paying");
        assertThat(rig.story(alert)).containsExactly("fired", "sent ops", "resolved", "sent ops");
        Notification recovery = Await.until(
                        () -> rig.receivedBy("ops").stream()
                                .filter(one -> one.title().startsWith("Recovered: Paying"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(recovery.alerts())
                .as("a receiver knows an alert by its first name")
                .extracting(Alert::rule)
                .containsExactly("Checkout");
    }

    @Test
    void neitherAnEditNorFallingToTheLesserLevelEndsARelativeAlert() throws IOException {
        String levels =
                "{measure: mean, risePercent: 100, against: hour}, {severity: critical, measure: mean, risePercent: 900, against: hour}";
        rig.requestRule(levels);
        rig.times(35, one -> one.requests(1, 0, 10))
                .times(10, one -> one.requests(1, 0, 1_000))
                .evaluate();

        rig.rule("source: requests, domain: shop, description: edited", levels);

        assertThat(rig.requests(1, 0, 80).states()).containsExactly("firing");
        assertThat(rig.history()).isEmpty();
    }

    @Test
    void anEditedRuleKeepsItsAlertAndARemovedOneLetsItLapse() throws IOException {
        rig.requestRule("{measure: failureRate, atLeast: 0.1}");
        Incident alert = rig.requests(10, 5).evaluate().get(0);

        rig.requestRule("{measure: failureRate, atLeast: 0.2}");
        assertThat(rig.requests(10, 5).evaluate().get(0).alert().id())
                .isEqualTo(alert.alert().id());
        rig.define("rules: []");

        assertThat(rig.history()).extracting(Alert::status).containsExactly(Alert.Status.LAPSED);
    }

    @Test
    void anExceptionToARuleEndsOnlyTheAlertThatItNames() throws IOException {
        String condition = "{measure: count, atLeast: 1}";
        rig.rule("source: transaction, per: [name]", condition);
        rig.add(rig.shop.binary(Call.transaction("URL", "/noisy", rig.minute, 1)));
        assertThat(rig.requests(1, 0).states()).hasSize(2);

        rig.rule("source: transaction, per: [name], except: {name: [/noisy]}", condition);

        assertThat(rig.requests(1, 0).states()).hasSize(1);
        assertThat(rig.evaluate().get(0).alert().firedMillis()).isEqualTo(NOW + MINUTE);
        assertThat(rig.history())
                .extracting(
                        alert -> alert.status().label() + " " + alert.labels().get("name"))
                .containsExactly("lapsed /noisy");
    }
}
