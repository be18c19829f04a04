package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.HOUR;
import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.notification.AlertNotifier;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who is notified of an alert, and when: routes, groups, repeats, silences and acknowledgements. */
class NotificationRoutingTest {
    private static final String FAILING = "{measure: failureRate, atLeast: 0.1}";

    private AlertingFixture rig;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        rig = new AlertingFixture(data);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void neitherAPauseBetweenRepeatsNorALateEvaluationNorSilenceIsARecovery() throws IOException {
        rig.addSender("ops");
        rig.requestRule(FAILING);
        rig.define("routes: [{senders: [ops], repeatMinutes: 5}]");

        Incident alert = rig.times(4, one -> one.requests(10, 5)).evaluate().get(0);
        rig.times(6, one -> one.requests(10, 5)).deliver();
        rig.clock.advance(Duration.ofMillis(rig.minute + 85_000 - rig.clock.millis()));
        Incident quiet = rig.skip(2).evaluate().get(0);
        rig.requests(10, 0).evaluate();

        assertThat(quiet.alert().status()).isEqualTo(Alert.Status.FIRING);
        assertThat(quiet.doubt()).isEqualTo("noData");
        assertThat(rig.story(alert))
                .containsExactly("fired", "sent ops", "sent ops", "sent ops", "resolved", "sent ops");
        assertThat(rig.history().get(0).endedMillis()).isEqualTo(NOW + 13 * MINUTE);
    }

    @Test
    void routesPickSendersByDomainAndSeverityAndGroupWhatFiresTogether() throws IOException {
        List.of("chat", "pager", "other").forEach(rig::addSender);
        rig.rule("source: requests", FAILING, "{severity: critical, measure: failureRate, atLeast: 0.9}");
        rig.define(
                "routes: [{domain: 'sh*', senders: [chat]}, {severity: critical, senders: [pager]}, {domain: pay, senders: [other]}]");
        Sender shelf = new Sender("shelf");
        List.of("0", "500")
                .forEach(status -> rig.add(
                        shelf.binary(Call.transaction("URL", "/", NOW, 1).status(status))));

        rig.requests(10, 5).evaluate();
        assertThat(rig.awaitReceived("chat", 1))
                .singleElement()
                .extracting(Notification::title)
                .asString()
                .contains("and 1 more");
        assertThat(List.of(rig.receivedBy("pager"), rig.receivedBy("other"))).allMatch(List::isEmpty);
        Incident worst = rig.requests(10, 10).evaluate().stream()
                .filter(incident -> incident.alert().severity() == Alert.Severity.CRITICAL)
                .findFirst()
                .orElseThrow();
        assertThat(rig.story(worst)).containsExactly("fired", "sent chat", "escalated", "sent chat", "sent pager");
    }

    @Test
    void aSilenceHoldsBackTheNewsAndAnAcknowledgementTheRepeats() throws IOException {
        rig.addSender("ops");
        rig.requestRule(FAILING);
        rig.define("routes: [{senders: [ops], repeatMinutes: 2}]");
        rig.silence("*", "sh*", Map.of(), NOW + 3 * MINUTE);

        Incident alert = rig.times(2, one -> one.requests(10, 5)).evaluate().get(0);
        assertThat(rig.service.silences.isSilenced(alert.alert())).isTrue();
        rig.requests(10, 5).evaluate();
        rig.service.engine.acknowledge(alert.alert().id(), "ana");
        rig.times(5, one -> one.requests(10, 5)).requests(10, 0).evaluate();

        assertThat(rig.story(alert))
                .containsExactly("fired", "silenced", "sent ops", "acknowledged", "resolved", "sent ops");
        assertThat(rig.service.silences.all()).isEmpty();
    }

    @Test
    void pastedBlanksMatchInARuleARouteAndASilence() throws IOException {
        rig.addSender("ops");
        rig.define("""
                rules: [{name: Checkout, source: transaction, domain: "pay, shop ", where: {name: "\u00a0/pay "},
                         conditions: [{measure: failureRate, atLeast: 0.1}]}]
                routes: [{domain: "shop\u3000", rule: " Checkout", senders: ["ops "]}]
                """);
        assertThat(rig.story(rig.requests(20, 10).evaluate().get(0))).containsExactly("fired", "sent ops");

        rig.silence("Checkout\n", "shop ", Map.of("name", "/pay\t"), rig.minute + HOUR);
        assertThat(rig.service.silences.isSilenced(rig.evaluate().get(0).alert()))
                .isTrue();
    }

    @Test
    void anAlertThatNoRouteMatchesSaysSoWhileItFiresAndAfterwards() throws IOException {
        AlertNotifier notifier = rig.service.notifier;
        rig.addSender("ops");
        rig.requestRule(FAILING);
        rig.define("routes: [{domain: pay, senders: [ops]}]");
        Incident alert = rig.requests(20, 10).evaluate().get(0);
        assertThat(notifier.isUnrouted(alert)).isTrue();

        rig.requests(20, 0).evaluate();
        rig.define("routes: [{domain: shop, senders: [ops]}]");

        assertThat(notifier.isUnrouted(rig.service.archive.latestFirst().get(0)))
                .isTrue();
        assertThat(notifier.isUnrouted(rig.requests(20, 10).evaluate().get(0))).isFalse();
    }
}
