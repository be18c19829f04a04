package io.catamount.alerting.internal.sender.types;

import static io.catamount.server.alert.Alert.Severity.CRITICAL;
import static io.catamount.server.alert.Alert.Severity.WARNING;
import static io.catamount.server.alert.Alert.Status.FIRING;
import static io.catamount.server.alert.Alert.Status.LAPSED;
import static io.catamount.server.alert.Alert.Status.RESOLVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SendersFixture;
import io.catamount.server.alert.Alert;
import io.catamount.server.dispatch.Delivery;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.Alertmanager;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AlertmanagerTypeTest extends SendersFixture {
    private Alertmanager alertmanager;

    /** Alertmanager goes by the real time. */
    @Override
    protected long startMillis() {
        return System.currentTimeMillis();
    }

    @BeforeEach
    void startAlertmanager() throws IOException {
        assumeTrue(Alertmanager.isInstalled(), "ALERTMANAGER is not set");
        alertmanager = new Alertmanager(folder.resolve("alertmanager"));
        toClose.push(alertmanager);
        senders.save(new SenderConfig("am", "alertmanager", Map.of("url", alertmanager.url() + "/")));
    }

    private Alert alert(String id, Alert.Severity severity, Alert.Status status) {
        return alert(id, severity, status, "12.5% of calls fail.", List.of("UPDATE stock is slow."));
    }

    private List<String> awaitAnnounced(String last) {
        return Await.until(
                () -> alertmanager.announced().stream()
                        .map(alert -> alert.path("status").asText() + " "
                                + alert.at("/labels/catamount_alert").asText() + " "
                                + alert.at("/labels/severity").asText())
                        .toList(),
                announced -> announced.contains(last));
    }

    @Test
    void aRiseResolvesNothingAndARecoveryResolvesAll() throws Exception {
        deliver("am", about("n1", alert("a1", WARNING, FIRING)));
        JsonNode held = alertmanager.firing().get(0);
        assertThat(held.at("/labels/alertname").asText()).isEqualTo("checkout-failures");
        assertThat(held.at("/annotations/value").asText()).isEqualTo("12.5");
        assertThat(held.at("/annotations/alert_url").asText()).isEqualTo(PAGE + "a1");
        assertThat(Instant.parse(held.path("endsAt").asText()))
                .isAfter(Instant.now().plus(Duration.ofDays(29)));
        awaitAnnounced("firing a1 warning");

        deliver("am", about("n2", alert("a1", CRITICAL, FIRING)));
        assertThat(awaitAnnounced("firing a1 critical")).noneMatch(line -> line.startsWith("resolved"));
        assertThat(alertmanager.firing()).hasSize(2);

        deliver("am", about("n3", alert("a1", CRITICAL, RESOLVED)));
        assertThat(alertmanager.firing()).isEmpty();
        awaitAnnounced("resolved a1 warning");
        awaitAnnounced("resolved a1 critical");
    }

    @Test
    void aLapseEndsTheAlertWithoutAnnouncingARecovery() throws Exception {
        deliver("am", about("n1", alert("a.1", WARNING, FIRING), alert("a-1", WARNING, FIRING)));
        awaitAnnounced("firing a.1 warning");
        awaitAnnounced("firing a-1 warning");
        deliver("am", about("n2", alert("a.1", WARNING, LAPSED)));
        assertThat(alertmanager.firing()).hasSize(1);

        // Two more flushes of another group, by which time the lapsed one has had its own.
        deliver("am", about("n3", alert("a-1", WARNING, RESOLVED), alert("b", WARNING, FIRING)));
        awaitAnnounced("resolved a-1 warning");
        awaitAnnounced("firing b warning");
        deliver("am", about("n4", alert("b", WARNING, RESOLVED)));
        assertThat(awaitAnnounced("resolved b warning")).doesNotContain("resolved a.1 warning");
    }

    @Test
    void removingTheSenderEndsItsAlerts() throws Exception {
        deliver("am", firing("n1"));
        senders.stillFiring("am", List.of(alert(FIRING)));
        assertThat(alertmanager.firing()).hasSize(1);

        senders.remove("am");

        assertThat(alertmanager.firing()).isEmpty();
    }

    @Test
    void aRestartedAlertmanagerIsReminded() throws Exception {
        StandIn chat = standIn(Vendor.WEBHOOK);
        deliver("am", firing("n1"));
        alertmanager.restart();
        assertThat(alertmanager.firing()).isEmpty();
        Await.until(() -> {
            senders.stillFiring("webhook", List.of(alert(FIRING)));
            senders.stillFiring("am", List.of(alert(FIRING)));
            return alertmanager.firing().size() == 1;
        });
        deliver("webhook", firing("n2"));
        assertThat(chat.requests()).hasSize(1);
    }

    @Test
    void aTestMessageSoonEndsByItself() throws Exception {
        assertThat(senders.test("am").orElseThrow().outcome()).isEqualTo(Delivery.Outcome.DELIVERED);
        assertThat(Instant.parse(alertmanager.firing().get(0).path("endsAt").asText()))
                .isBefore(Instant.now().plusSeconds(301));
    }

    @Test
    void anAlertFiresAndEndsHoweverFarOurClockIsFromAlertmanagers() throws Exception {
        for (Duration step : List.of(Duration.ofMinutes(2), Duration.ofDays(365), Duration.ofDays(-730))) {
            clock.set(clock.millis() + step.toMillis());
            for (Alert.Status end : List.of(LAPSED, RESOLVED)) {
                String id = end.label() + step.toMinutes();
                deliver("am", about("fired" + id, alert(id, WARNING, FIRING)));
                assertThat(alertmanager.firing()).as(id).hasSize(1);
                deliver("am", about("ended" + id, alert(id, WARNING, end)));
                assertThat(alertmanager.firing()).as(id).isEmpty();
            }
        }
    }
}
