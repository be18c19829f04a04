package io.catamount.alerting.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.common.message.ServiceKey;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules, SLOs and routes on a name, where that has several environments, or gains one. */
@Tag("slow")
class EnvironmentAlertsTest {
    private static final String PRODUCTION = "shop@{production}";
    private static final String STAGING = "shop@{staging}";
    private static final String FAILING = "{measure: failureRate, atLeast: 0.5}";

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
    void aRuleOnANameJudgesEachEnvironmentApartAndARouteMayPickOne() throws IOException {
        rig.addSender("pager");
        rig.addSender("chat");
        rig.requestRule(FAILING);
        rig.define(
                "routes: [{domain: shop, environment: production, senders: [pager]}, {domain: shop, senders: [chat]}]");
        send(PRODUCTION, 100, 0);
        send(STAGING, 10, 10);

        Incident incident = rig.skip(1).evaluate().get(0);

        assertThat(rig.states()).containsExactly("firing");
        assertThat(incident.alert().domain()).isEqualTo("shop");
        assertThat(incident.alert().labels()).isEqualTo(Map.of("environment", "staging"));
        assertThat(incident.alert().chartUrl()).contains("service=shop&environment=staging");
        assertThat(rig.awaitReceived("chat", 1).get(0).title()).isEqualTo("Warning: Checkout in shop (staging)");
        assertThat(rig.story(incident)).containsExactly("fired", "sent chat");
        assertThat(rig.service.engine.close(incident.alert().id(), "ana")).isPresent();
        assertThat(rig.states()).isEmpty();
    }

    @Test
    void aRuleMayNameItsEnvironment() throws IOException {
        rig.rule("source: requests, domain: shop, environment: 'production, (none)'", FAILING);
        send(STAGING, 10, 10);
        send(PRODUCTION, 10, 10);

        assertThat(rig.skip(1).evaluate())
                .extracting(incident -> incident.alert().labels())
                .containsExactly(Map.of("environment", "production"));
    }

    @ParameterizedTest
    @CsvSource({
        "shop, shop@{production}",
        "shop, shop@{live}",
        "shop, shop@{/retail}",
        "shop@{/retail}, shop@{prod/retail}"
    })
    void theDayThatAServiceNamesALabelRaisesNoAlertAndItsLaterSilenceDoes(String before, String after)
            throws IOException {
        rig.define("""
 rules:
 - {name: Silent, source: requests, domain: shop, conditions: [{measure: count, atMost: 0, minutes: 3}]}
 - {name: Fewer, source: requests, conditions: [{measure: count, fallPercent: 40, against: minutes, minutes: 2}]}
 - {name: New, source: exception, per: [name], conditions: [{measure: count, unseenDays: 7, minutes: 30}]}
 """);
        for (int minute = 0; minute < 130; minute++) {
            // A rolling deploy, with the same exception all along.
            int moved = Math.max(0, Math.min(10, 5 * (minute - 61)));
            send(before, 10 - moved, moved < 10 && minute % 40 == 0 ? 1 : 0);
            send(after, moved, minute == 125 && !after.contains("live") ? 1 : 0);
            rig.skip(1);
            if (minute == 30 || (minute >= 59 && minute < 68) || minute == 95 || minute >= 125) {
                assertThat(rig.states()).as("minute %d", minute).isEmpty();
            }
        }

        assertThat(rig.history()).isEmpty();
        assertThat(rig.skip(3).evaluate())
                .filteredOn(incident -> incident.alert().rule().equals("Silent"))
                .extracting(incident -> AlertServices.of(incident.alert()).toString())
                .containsExactly(after);
    }

    @Test
    void anUnlabelledProductionIsStillWatchedBesideANewStaging() throws IOException {
        rig.requestRule("{measure: count, atMost: 0}");
        for (int minute = 0; minute < 35; minute++) {
            send("shop", 1, 0);
            send(STAGING, 1, 0);
            rig.skip(1);
            if (minute % 16 == 0) {
                rig.evaluate();
            }
        }
        send(STAGING, 1, 0);

        assertThat(rig.skip(1).evaluate())
                .extracting(incident -> incident.alert().labels())
                .containsExactly(Map.of());
    }

    @Test
    void aBudgetKeepsItsPastAndLeavesOutOtherEnvironmentsAndProbes() throws IOException {
        rig.define("slos: [{name: Up, domain: shop, type: URL, percent: 90}]");
        send("shop", 100, 4);
        rig.skip(2).evaluate();
        send(PRODUCTION, 50, 1);
        send(STAGING, 7, 7);
        rig.add(new Sender(PRODUCTION).binary(Call.transaction("URL", "/healthz", rig.minute, 1)));
        rig.skip(1).evaluate();

        assertThat(budgetOf(PRODUCTION)).containsExactly(150L, 5L);
        assertThat(budgetOf(STAGING)).containsExactly(7L, 7L);
    }

    private List<Long> budgetOf(String key) {
        ErrorBudget budget = ErrorBudget.of(
                rig.service.rules.current().slos().get(0), ServiceKey.parse(key), rig.reports, rig.clock.millis());
        return List.of(budget.count(), budget.bad());
    }

    @Test
    void aHostThatIsReplacedRaisesNoAlertAndOneThatDiesDoes() throws IOException {
        rig.rule("source: requests, domain: shop, per: [host]", "{measure: count, atMost: 0, minutes: 4}");
        for (int minute = 0; minute < 20; minute++) {
            for (String host :
                    minute < 3 ? List.of("old", "dies") : minute < 15 ? List.of("new", "dies") : List.of("new")) {
                rig.add(new Sender("shop", host).binary(Call.transaction("URL", "/pay", rig.minute, 1)));
            }
            rig.skip(1).evaluate();
        }

        assertThat(rig.alertsOf("Checkout"))
                .extracting(alert -> alert.labels().get("host"))
                .containsExactly("dies");
    }

    private void send(String domain, int count, int failures) {
        for (int i = 0; i < count; i++) {
            Call request = Call.transaction("URL", "/pay", rig.minute + i, 10_000);
            rig.add(new Sender(domain)
                    .binary(
                            i < failures
                                    ? request.status("500")
                                            .with(Call.event("Error", "Boom", rig.minute)
                                                    .status("ERROR"))
                                    : request));
        }
    }
}
