package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.HOUR;
import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.common.message.ServiceKey;
import io.catamount.server.alert.Alert;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When each kind of rule turns pending, fires and recovers. */
class RuleEvaluationTest {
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
    void minutesAreEvaluatedApartAndTheHistorySaysWhatWasEvaluatedAndThatNobodyWasTold() throws IOException {
        rig.rule("source: transaction, domain: shop, where: {type: URL}", "{measure: count, atLeast: 100}");

        assertThat(rig.requests(60, 0).requests(60, 0).states()).isEmpty();
        Incident alert = rig.requests(120, 0).evaluate().get(0);

        assertThat(alert.alert().firedMillis()).isEqualTo(NOW + 3 * MINUTE);
        assertThat(rig.story(alert)).containsExactly("fired", "noReceiver");
        assertThat(alert.events().get(0).values()).containsExactly(120.0);
    }

    @Test
    void aRareMetricFiresOnlyAfterAWholeEmptyWindowAcrossHours() throws IOException {
        rig.add(LoneRecords.metric("shop", NOW - MINUTE, "export", "C", "1"));
        rig.deliver();
        rig.rule(
                "source: business, domain: shop, where: {name: export}",
                "{measure: sum, atMost: 0, minutes: 120, over: sum}");
        for (int round = 0; round < 5; round++) {
            rig.skip(29).add(LoneRecords.metric("shop", rig.minute, "export", "C", "1"));
            assertThat(rig.skip(1).states()).isEmpty();
        }

        assertThat(rig.skip(119).states()).isEmpty();
        assertThat(rig.skip(1).states()).containsExactly("firing");
        assertThat(rig.history()).isEmpty();
    }

    @Test
    void aMinuteWithMissingCallsIsNoRecoveryAndNoProofOfAbsence() throws IOException {
        rig.define("""
                rules:
                - {name: Failing, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.1}]}
                - {name: Quiet, source: requests, domain: shop, conditions: [{measure: count, atMost: 5}]}
                """);
        rig.requests(10, 5).evaluate();

        rig.addClientDrop();
        assertThat(rig.requests(3, 0).states()).containsExactly("firing");
        assertThat(rig.evaluate()).extracting(Incident::doubt).containsExactly("clientDrops");
        assertThat(rig.requests(3, 0).states()).hasSize(1);
        assertThat(rig.evaluate())
                .extracting(incident -> incident.alert().rule())
                .containsExactly("Quiet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {measure: failureRate, atLeast: 0.1, minCount: 5}                                          | 1  | 0
        {measure: failureRate, atLeast: 0.1, hours: 10:00-10:30}, {measure: mean, atLeast: 9000} | 10 | 10
        """)
    void aTrickleOfCallsOrTheEndOfItsHoursIsNoRecovery(String conditions, int calls, int failures) throws IOException {
        rig.requestRule(conditions);

        assertThat(rig.requests(10, 10).requests(calls, failures).states()).containsExactly("firing");
        assertThat(rig.requests(10, 0).states()).isEmpty();
    }

    @Test
    void anIncidentDoesNotRecoverByBecomingItsOwnBaseline() throws IOException {
        rig.requestRule("{measure: p99.5, risePercent: 100, against: hour, minutes: 2}");
        rig.times(40, one -> one.requests(3, 0, 10)).evaluate();

        Incident alert = rig.times(2, one -> one.requests(3, 0, 50)).evaluate().get(0);
        rig.times(45, one -> one.requests(3, 0, 50)).evaluate();

        assertThat(alert.alert().threshold()).isEqualTo(20);
        assertThat(rig.times(45, one -> one.requests(3, 0, 50)).states()).containsExactly("firing");
        assertThat(rig.requests(3, 0, 12).states()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            measure: count, fallPercent: 50, against: yesterday                 | 11 10    | 2
            measure: count, riseBy: 5, against: week                            | 24 25    | 2
            measure: count, risePercent: 100, against: minutes, minutes: 3      | 5 6 11 22 | 4
            measure: count, atLeast: 30, minutes: 3, over: whole                | 10 9 10 11 | 4
            measure: mean, atLeast: 10, minCount: 5                             | 4 5      | 2
            measure: slowRate, slowMs: 10, atLeast: 1, minutes: 2               | 1 1      | 2
            measure: count, atLeast: 1, hours: 16:02-01:00                      | 1 1 1    | 3
            measure: count, atLeast: 5, and: [{measure: perSecond, atMost: 0.1}] | 7 6      | 2
            """)
    void eachKindOfTestFiresInItsMinuteAndNoSooner(String condition, String counts, int firesAfter) throws IOException {
        for (long back : List.of(24 * HOUR, 7 * 24 * HOUR)) {
            rig.minute = NOW - back;
            rig.times(5, one -> one.requests(20, 0));
        }
        rig.minute = NOW;
        rig.rule("source: requests, domain: shop, zone: Asia/Kolkata", "{" + condition + "}");
        Stream.of(counts.split(" ")).forEach(count -> rig.requests(Integer.parseInt(count), 0));

        assertThat(rig.states()).containsExactly("firing");
        assertThat(rig.evaluate().get(0).alert().firedMillis()).isEqualTo(NOW + firesAfter * MINUTE);
        assertThat(rig.history()).isEmpty();
    }

    @Test
    void anExceptionIsNewOnceAndOnlyInAServiceThatIsNot() throws IOException {
        rig.rule(
                "source: exception, per: [name], except: {name: ['*Benign']}",
                "{measure: count, unseenDays: 7, minutes: 3}");
        rig.add(throwing(rig.shop, "Known", NOW - 48 * HOUR));
        for (String name : List.of("Known", "Fresh", "FreshButBenign")) {
            rig.add(throwing(rig.shop, name, NOW));
        }
        rig.add(throwing(new Sender("newcomer"), "Fresh", NOW));

        assertThat(rig.skip(1).states()).hasSize(1);
        assertThat(rig.evaluate())
                .extracting(
                        incident -> incident.alert().domain() + incident.alert().labels())
                .containsExactly("shop{name=Fresh}");
        assertThat(rig.times(2, one -> one.requests(1, 0)).states()).containsExactly("firing");
        assertThat(rig.requests(1, 0).states()).isEmpty();
        rig.add(throwing(rig.shop, "Fresh", rig.minute));
        assertThat(rig.skip(1).states()).isEmpty();
    }

    private static byte[] throwing(Sender sender, String exception, long at) {
        return sender.binary(Call.transaction("URL", "/pay", at, 1_000)
                .with(Call.event("Error", exception, at).status("ERROR")));
    }

    @Test
    void aHostThatFallsSilentFiresAndAfterADayLapsesWithoutARecovery() throws IOException {
        rig.addSender("ops");
        rig.rule("source: instance, per: [host]", "{measure: count, atMost: 0, minutes: 3}");
        rig.define("routes: [{senders: [ops], repeatMinutes: 0}]");
        rig.add(LoneRecords.heartbeat("shop", "10.0.0.7", NOW, "<status/>"));

        Incident alert = rig.skip(4).evaluate().get(0);
        rig.skip(23 * 60).evaluate();

        assertThat(alert.alert().labels().get("host")).isEqualTo("10.0.0.7");
        assertThat(rig.skip(60).states()).isEmpty();
        assertThat(rig.story(alert)).containsExactly("fired", "sent ops", "lapsed", "sent ops");
        assertThat(rig.awaitReceived("ops", 2).get(1))
                .asString()
                .contains("no recovery seen")
                .doesNotContain("Recovered");
    }

    @Test
    void anSloBurnsItsBudgetAndFiresOnlyWhileBothWindowsDo() throws IOException {
        rig.define("rules: []\nslos: [{name: Paying, domain: shop, percent: 99}]");
        rig.times(30, one -> one.requests(10, 0)).evaluate();

        assertThat(rig.times(2, one -> one.requests(10, 9)).states())
                .as("5.6% of six hours")
                .isEmpty();
        assertThat(rig.requests(10, 9).evaluate())
                .extracting(incident -> incident.alert().severity())
                .containsExactly(Alert.Severity.WARNING);
        assertThat(rig.times(3, one -> one.requests(10, 9)).evaluate())
                .extracting(incident -> incident.alert().severity())
                .containsExactly(Alert.Severity.CRITICAL);
        ErrorBudget budget = ErrorBudget.of(
                rig.service.rules.current().slos().get(0), ServiceKey.parse("shop"), rig.reports, rig.clock.millis());
        assertThat(rig.times(30, one -> one.requests(10, 0)).states()).isEmpty();

        assertThat(List.of(budget.count(), budget.bad())).containsExactly(360L, 54L);
        assertThat(budget.budgetLeft()).isCloseTo(1 - 54 / 3.6, within(1e-9));
    }

    @Test
    void aRuleThatNeedsTooMuchSaysSoAndHoldsUpNoOther() throws IOException {
        rig.minute = NOW - 201 * MINUTE;
        rig.times(201, one -> {
                    Call request = Call.transaction("URL", "/pay", one.minute, 1);
                    IntStream.range(0, 1_000)
                            .forEach(name -> request.with(Call.event("Step", "step-" + name, one.minute)));
                    one.add(one.shop.binary(request));
                    one.skip(1);
                })
                .deliver();
        rig.define("rules: [{name: Huge, source: event, per: [name], conditions: [{measure: count, atLeast: 1}]}]");
        rig.add(rig.shop.binary(Call.transaction("URL", "/pay", NOW, 1).with(Call.event("Step", "step-0", NOW))));
        rig.skip(1).evaluate();
        rig.define("""
rules:
- {name: Huge, source: event, per: [name], conditions: [{measure: count, atLeast: 9, minutes: 300}]}
- {name: Small, source: requests, conditions: [{measure: count, atLeast: 1}]}
""");

        assertThat(rig.requests(1, 0).states()).hasSize(2);
        assertThat(rig.evaluate())
                .extracting(incident -> incident.alert().rule() + " " + incident.doubt())
                .containsExactlyInAnyOrder("Small null", "Huge ruleFails");
        assertThat(rig.service.engine.snapshot().failures())
                .singleElement()
                .asString()
                .contains("Huge", "over 200000 in shop");
    }

    @Test
    void aBackTestMissesNothingBeforeTheFirstRecord() throws IOException {
        rig.requestRule("{measure: count, atMost: 0}");
        rig.requests(1, 0).skip(1).evaluate();

        assertThat(rig.backTest(rig.service.rules.current().rules().get(0), NOW))
                .extracting(BackTest.Firing::from)
                .containsExactly(NOW + 2 * MINUTE);
    }
}
