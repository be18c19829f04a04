package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.HOUR;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random rules are evaluated live over random traffic, in uneven rounds and through a restart, and then back-tested. */
class BackTestAgreementTest {
    private static final int RULES = Boolean.getBoolean("catamount.long") ? 40 : 20;
    private static final int MINUTES = Boolean.getBoolean("catamount.long") ? 100 : 60;

    static LongStream seeds() {
        return LongStream.range(0, Boolean.getBoolean("catamount.long") ? 30 : 1);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theBackTestFindsWhatFiredLive(long seed, @TempDir Path data) throws IOException {
        Random random = new Random(seed);
        try (AlertingFixture rig = new AlertingFixture(data)) {
            // Yesterday's traffic ends before the back-test's day begins.
            rig.minute = NOW - 24 * HOUR;
            rig.times(MINUTES - 20, one -> addTraffic(rig, random));
            rig.minute = NOW;
            rig.deliver();
            rig.define(IntStream.range(0, RULES)
                    .mapToObj(number -> rule(number, random))
                    .collect(Collectors.joining("\n", "rules:\n", "")));
            for (int passed = 0; passed < MINUTES; ) {
                int round = Math.min(MINUTES - passed, random.nextBoolean() ? 1 : random.nextInt(2, 15));
                if (random.nextInt(4) == 0) {
                    rig.addClientDrop();
                }
                rig.times(round, one -> addTraffic(rig, random));
                rig.evaluate();
                if (passed < MINUTES / 2 && passed + round >= MINUTES / 2) {
                    rig.restartAfter(Duration.ZERO);
                }
                passed += round;
            }

            List<AlertRule> rules = rig.service.rules.current().rules();
            assertThat(rules)
                    .filteredOn(rule -> !rig.alertsOf(rule.name()).isEmpty())
                    .hasSizeGreaterThan(RULES / 3);
            for (AlertRule rule : rules) {
                assertThat(rig.backTest(rule, NOW - 24 * HOUR))
                        .as("%s", rule)
                        .extracting(one ->
                                tuple(one.domain(), one.labels(), one.severity(), one.state(), one.from(), one.to()))
                        .containsExactlyInAnyOrderElementsOf(rig.alertsOf(rule.name()).stream()
                                .map(one -> tuple(
                                        one.domain(),
                                        one.labels(),
                                        one.severity(),
                                        one.status().label(),
                                        one.firedMillis(),
                                        one.endedMillis()))
                                .toList());
            }
        }
    }

    private static void addTraffic(AlertingFixture rig, Random random) {
        for (Sender sender : List.of(rig.shop, new Sender("shop", "10.0.0.2"), new Sender("stock"))) {
            double failing = random.nextInt(3) == 0 ? 0.7 : 0;
            int slowness = random.nextInt(4) == 0 ? 200 : 20;
            for (int call = random.nextInt(4) == 0 ? 0 : random.nextInt(8); call > 0; call--) {
                Call request = Call.transaction(
                        "URL",
                        pick(random, "/a", "/b", "/c"),
                        rig.minute + call,
                        (1 + random.nextInt(slowness)) * 1_000L);
                rig.add(sender.binary(
                        random.nextDouble() < failing
                                ? request.status("500")
                                        .with(Call.event("Error", "E" + random.nextInt(200), rig.minute + call)
                                                .status("ERROR"))
                                : request));
            }
        }
        rig.skip(1);
    }

    private static String rule(int number, Random random) {
        String start = "- {name: r" + number + ", domain: '" + pick(random, "*", "sh*") + "', recoverMinutes: "
                + random.nextInt(1, 4) + ", ";
        if (number % 10 == 0) {
            return start + "source: exception, per: [name], conditions: [{measure: count, unseenDays: 2, minutes: "
                    + random.nextInt(1, 6) + "}]}";
        }
        String rows = pick(
                random,
                "source: requests",
                "source: requests, per: [host]",
                "source: transaction, per: [name]",
                "source: transaction, where: {type: URL, name: /a}",
                "source: transaction, except: {name: [/b]}");
        return start + rows + ", conditions: [{" + test(random) + pick(random, "", "", ", hours: 11:00-11:40")
                + "}, {severity: critical, " + test(random) + ", and: [{" + test(random) + "}]}]}";
    }

    private static String test(Random random) {
        String window = ", minutes: " + random.nextInt(2, 8);
        if (random.nextInt(6) == 0) {
            return "measure: mean, risePercent: 30, against: minutes" + window;
        }
        String relative = "measure: " + pick(random, "count", "mean", "p90")
                + pick(random, ", risePercent: 40", ", fallPercent: 40", ", riseBy: 3") + ", against: "
                + pick(random, "hour", "yesterday");
        return pick(
                        random,
                        "measure: failureRate, atLeast: 0.2, minCount: " + random.nextInt(4),
                        "measure: count, atMost: 2",
                        "measure: p75, atLeast: 40",
                        "measure: slowRate, slowMs: 30, atLeast: 0.2",
                        relative,
                        relative)
                + window + ", over: " + pick(random, "each", "whole", "sum");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
