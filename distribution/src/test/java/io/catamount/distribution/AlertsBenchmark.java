package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Times the evaluation of many rules, for {@code bench.sh alerts}. It fails if one is misjudged, and never for a speed. */
class AlertsBenchmark extends PackagedProduct {
    private static final int RULES = 10_000;
    private static final int ROUNDS = 4;
    private static final long TREES_A_SECOND = 30_000;
    private static final List<String> TESTS = List.of(
            "measure: failureRate, atLeast: 0.9, minutes: 3, minCount: 20",
            "measure: p99, atLeast: 900000, minutes: 5",
            "measure: mean, risePercent: 100000, against: yesterday, minutes: 5, over: whole",
            "measure: max, atLeast: 900000");

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void measure() throws IOException {
        ServerProcess server = startForBenchmark();
        Api api = server.api();
        Load load = Load.start(server.port(), new ShopTraffic(1), TREES_A_SECOND, Long.MAX_VALUE);
        Await.until(() -> counted(api) > 10 * TREES_A_SECOND);

        List<String> subjects = ShopTraffic.DOMAINS.stream()
                .flatMap(domain -> report(api, "transaction", domain, "by", "type,name")
                        .path("rows")
                        .valueStream()
                        .map(row -> "domain: " + domain + ", where: {type: " + row.path("type") + ", name: "
                                + row.path("name") + "}"))
                .toList();
        StringBuilder yaml = new StringBuilder("rules:\n");
        for (int rule = 0; rule < RULES; rule++) {
            String test =
                    rule % 100 == 0 ? "measure: max, atLeast: 0" : TESTS.get(rule / subjects.size() % TESTS.size());
            yaml.append("- {name: r" + rule + ", source: transaction, " + subjects.get(rule % subjects.size())
                    + ", conditions: [{" + test + "}]}\n");
        }
        Api.Reply applied = api.call(
                "POST",
                "/api/v1/alerting",
                new ObjectMapper().valueToTree(Map.of("yaml", yaml)).toString());
        assertThat(applied.status()).as(applied.body()).isEqualTo(200);

        StringBuilder results = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d rules on %,d names, with %,d trees a second coming in%n",
                RULES,
                subjects.size(),
                TREES_A_SECOND));
        JsonNode alerts = api.get("/api/v1/alerts");
        for (int round = 1; round <= ROUNDS; round++) {
            long judged = alerts.path("judgedUntil").asLong();
            alerts = Await.until(
                    () -> api.get("/api/v1/alerts"),
                    next -> next.path("judgedUntil").asLong() > judged);
            results.append(String.format(
                    Locale.ROOT,
                    "Round %d: %,d ms, %d firing%n",
                    round,
                    alerts.path("judgingMs").asLong(),
                    alerts.path("alerts").size()));
        }
        load.stop().join();
        assertThat(alerts.path("alerts")).hasSize(RULES / 100);
        Files.writeString(Path.of("target", "alerts-benchmark.txt"), results);
    }
}
