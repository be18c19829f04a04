package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.server.alert.Alert;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Services with fewer calls in a minute than a rule's minCount. Minutes are counted from the start of their trouble. */
class QuietServicesTest {
    private static final int TROUBLE_MINUTES = 24;

    private static AlertingFixture rig;

    /** The rules that 0.1.0 stored for whoever saved any, and one that judges single minutes. */
    private static final String RULES = """
            rules:
            - name: Failing requests
              source: requests
              recoverMinutes: 3
              conditions:
              - {severity: warning, measure: failureRate, atLeast: 0.05, minutes: 3, minCount: 20}
              - {severity: critical, measure: failureRate, atLeast: 0.25, minutes: 3, minCount: 20}
            - name: Slower requests
              source: requests
              recoverMinutes: 3
              conditions:
              - {measure: p95, risePercent: 200, against: hour, minutes: 5, minCount: 20,
                 and: [{measure: p95, atLeast: 500, minutes: 5}]}
            - {name: Hasty, source: requests, domain: blip*, conditions: [{measure: failureRate, atLeast: 0.05, minCount: 20}]}
            """;

    /** In a minute of trouble, up to {@code badCalls} of its calls fail or are slow. */
    private record Service(Sender sender, IntUnaryOperator calls, int badCalls, IntPredicate fails, IntPredicate lags) {
        void fill(int minute) {
            for (int i = 0; i < calls.applyAsInt(minute); i++) {
                long micros = i < badCalls && lags.test(minute) ? 2_000_000 : 10_000;
                rig.add(sender.binary(Call.transaction("URL", "/pay", rig.minute + i, micros)
                        .status(i < badCalls && fails.test(minute) ? "500" : "0")));
            }
        }
    }

    @BeforeAll
    static void run(@TempDir Path data) throws IOException {
        rig = new AlertingFixture(data);
        List<AlertRule> defaults = rules();
        rig.define(RULES);
        assertThat(defaults).contains(rules().get(0), rules().get(1));
        IntPredicate trouble = minute -> minute >= 0 && minute < TROUBLE_MINUTES;
        IntPredicate never = minute -> false;
        IntUnaryOperator everyThirdMinute = minute -> minute % 3 == 0 ? 1 : 0;
        List<Service> services = Stream.concat(
                        Stream.of(15, 3, 1)
                                .flatMap(rate -> Stream.of(
                                        new Service(new Sender("fails" + rate), minute -> rate, rate, trouble, never),
                                        new Service(new Sender("lags" + rate), minute -> rate, rate, never, trouble),
                                        new Service(
                                                new Sender("blip" + rate),
                                                minute -> rate,
                                                1,
                                                minute -> minute == 0,
                                                minute -> minute == 0))),
                        Stream.of(
                                // Three in 450, which chance has put ten calls apart.
                                new Service(
                                        new Sender("unlucky"),
                                        minute -> 3,
                                        1,
                                        minute -> minute >= 0 && minute < 9 && minute % 4 == 0,
                                        never),
                                new Service(new Sender("tenth"), minute -> 10, 1, minute -> minute >= 0, never),
                                new Service(new Sender("rare"), everyThirdMinute, 1, trouble, never),
                                new Service(
                                        new Sender("dies"),
                                        minute -> minute < TROUBLE_MINUTES + 2 ? 15 : 0,
                                        15,
                                        trouble,
                                        never)))
                .toList();
        rig.minute = NOW - 60 * MINUTE;
        for (int minute = -60; minute < 90; minute++) {
            for (Service service : services) {
                service.fill(minute);
            }
            rig.skip(1);
            if (minute > 0 && minute % 30 == 29) {
                rig.evaluate();
            }
        }
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    private static List<AlertRule> rules() {
        return rig.service.rules.current().rules();
    }

    private static String line(String domain, Alert.Severity severity, long from, String state, Long to) {
        return domain + " " + severity.label() + " from " + (from - NOW) / MINUTE + ", " + state
                + (to == null ? "" : " at " + (to - NOW) / MINUTE);
    }

    private static List<String> alertsOf(String rule) {
        return rig.alertsOf(rule).stream()
                .map(one -> line(
                        one.domain(),
                        one.severity(),
                        one.firedMillis(),
                        one.status().label(),
                        one.endedMillis()))
                .toList();
    }

    @Test
    void failuresFireAsSoonAsTheyAreEnoughAndEndAfterEnoughGoodCalls() {
        assertThat(alertsOf("Failing requests"))
                .containsExactlyInAnyOrder(
                        "fails15 critical from 3, resolved at 28",
                        "fails3 critical from 3, resolved at 33",
                        "fails1 critical from 3, resolved at 46",
                        "rare warning from 7, resolved at 88",
                        "tenth warning from 30, firing",
                        "dies critical from 3, firing");
    }

    @Test
    void theTextGivesAllTheCallsThatWereJudged() {
        assertThat(rig.evaluate())
                .map(incident -> incident.alert().summary())
                .anyMatch(
                        text -> text.matches(
                                "The failure rate of requests is 10% \\(\\d+0 calls in \\d+ minutes\\); the threshold is at least 5%."));
    }

    @Test
    void slownessFiresBeforeItBecomesItsOwnBaseline() {
        assertThat(alertsOf("Slower requests"))
                .containsExactlyInAnyOrder(
                        "lags15 warning from 5, resolved at 27",
                        "lags3 warning from 5, resolved at 27",
                        "lags1 warning from 10, resolved at 27");
    }

    @Test
    void oneFailureDoesNotFireEvenARuleOfOneMinute() {
        assertThat(alertsOf("Hasty")).isEmpty();
    }

    @Test
    void backTestsAgree() {
        assertThat(rig.service.engine.snapshot().pending()).isEmpty();
        for (AlertRule rule : rules()) {
            assertThat(rig.backTest(rule, NOW - 60 * MINUTE))
                    .map(one -> line(one.domain(), one.severity(), one.from(), one.state(), one.to()))
                    .containsExactlyInAnyOrderElementsOf(alertsOf(rule.name()));
        }
    }
}
