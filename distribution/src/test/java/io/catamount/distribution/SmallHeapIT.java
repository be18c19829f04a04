package io.catamount.distribution;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.distribution.bench.History;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SmallHeapIT extends PackagedProduct {
    private final Map<String, Sender> senders = new HashMap<>();

    static List<String> analyzers() {
        return LONG ? List.of("transaction", "event", "business") : List.of("transaction");
    }

    @ParameterizedTest
    @MethodSource("analyzers")
    void aFloodOfLongNamesKeepsTotalsExactAndSparesOtherDomains(String analyzer) throws IOException {
        int names = LONG ? 1_000_000 : 100_000;
        String padding = "x".repeat(490);
        ServerProcess server = startWithHeap("256m");

        send(server, 50, i -> frame(analyzer, "quiet", "/before-" + i));
        send(server, names, i -> frame(analyzer, "noisy", "/" + (100_000_000 + i) + padding));
        send(server, 50, i -> frame(analyzer, "quiet", "/after-" + i));
        server.api().awaitSettled(names + 100);

        assertOnlyTheNoisyDomainIsCapped(server.api(), analyzer, names);
        server.terminate();
        assertOnlyTheNoisyDomainIsCapped(startWithHeap("256m").api(), analyzer, names);
    }

    @Test
    void lateTreesThatAreEachInAMinuteOfTheirOwnAreSavedBeforeTheirPartsFillTheHeap() throws IOException {
        int trees = LONG ? 40_000 : 12_000;
        long hour = Duration.ofHours(1).toMillis();
        Random random = new Random(1);
        ServerProcess server = startWithHeap("128m");

        send(server, trees, tree -> {
            long millis = now - random.nextLong(6 * hour);
            return senders.computeIfAbsent("d" + tree % 100, Sender::new)
                    .binary(transaction("URL", "/", millis, 9_000)
                            .with(transaction("SQL", "find", millis, 1_000))
                            .with(transaction("Call", "pay", millis, 1_000)
                                    .with(event("Call.app", "peer" + random.nextInt(50), millis))));
        });

        server.api().awaitSettled(trees);
        server.terminate();
        assertThat(total(startWithHeap("128m")
                        .api()
                        .report("transaction", "d0", now - 7 * hour, now + hour, "type", "URL")))
                .isEqualTo(trees / 100);
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void overloadIsPushedBackWhileHttpKeepsAnswering() throws IOException {
        long trees = LONG ? 10_000_000 : 150_000;
        ServerProcess server = startWithHeap("128m", "--checkpoint-interval", "2s");
        Api api = server.api();
        ShopTraffic traffic = new ShopTraffic(1);

        Load load = Load.start(server.port(), traffic, Load.UNLIMITED, trees);
        while (!load.done().isDone()) {
            api.get("/healthz");
            report(api, "transaction", ShopTraffic.DOMAINS.get(0));
            long next = load.sent() + 20_000;
            Await.until(() -> load.sent() >= next || load.done().isDone());
        }
        assertShopTreesCountedOnce(api, load.done().join());

        Load.start(server.port(), traffic, Load.UNLIMITED, 100).done().join();
        assertShopTreesCountedOnce(api, trees + 100);
    }

    @Test
    @Tag("long")
    void daysOfAggregatesAtOnceAreSavedBeforeTheirHistogramsFillTheHeap() throws IOException {
        ServerProcess server = startWithHeap("128m");
        Api api = server.api();
        String domain = ShopTraffic.DOMAINS.get(0);
        Load.start(server.port(), new ShopTraffic(1), Load.UNLIMITED, 20_000)
                .done()
                .join();
        api.awaitSettled(20_000);
        long hour = Duration.ofHours(1).toMillis();
        long end = now / hour * hour - hour;
        History history = new History(api, domain, end, end + 3 * hour, 500);

        api.awaitSettled(20_000 + history.send(server.port(), 3, end));

        long start = end - 80 * hour;
        assertThat(total(api.report("transaction", domain, start, end, "type", "URL")))
                .isEqualTo(history.requests(start, end));
    }

    @Test
    @Tag("long")
    void theLargestTreesWithEveryNameDifferentAreCountedAndOpen() throws IOException {
        int children = 249_999;
        ServerProcess server = startWithHeap("256m");
        Sender job = new Sender("job");
        send(server, 3, tree -> {
            Call root = transaction("Job", "import", now, 1_000);
            IntStream.range(0, children).forEach(row -> root.with(transaction("SQL", tree + "/" + row, now, 1_000)));
            return job.binary(root);
        });
        server.api().awaitSettled(3);
        server.kill();
        Api api = startWithHeap("256m").api();

        JsonNode byName = report(api, "transaction", "job", "type", "SQL");
        assertThat(total(byName)).isEqualTo(3L * children);
        assertThat(Api.reasons(byName)).contains("capped");
        List<CompletableFuture<JsonNode>> lookups = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> api.trace(job.lastId()).json(), task -> new Thread(task).start()))
                .limit(3)
                .toList();
        for (CompletableFuture<JsonNode> lookup : lookups) {
            assertThat(lookup.join().at("/trees/0/spanCount").asInt()).isEqualTo(children + 1);
            assertThat(lookup.join().at("/trees/0/nextSkip").asInt()).isEqualTo(20_000);
        }
        JsonNode last =
                api.get("/api/v1/traces/" + job.lastId() + "?skip=" + children).at("/trees/0");
        assertThat(last.findValuesAsText("name")).containsExactly("2/249998");
        assertThat(last.path("nextSkip").isNull()).isTrue();
    }

    private void assertOnlyTheNoisyDomainIsCapped(Api api, String analyzer, int names) {
        JsonNode noisy = report(api, analyzer, "noisy", "by", "name");
        List<JsonNode> rows = noisy.path("rows").valueStream().toList();
        assertThat(total(noisy)).isEqualTo(names);
        assertThat(rows.stream().mapToLong(row -> row.path("count").asLong()).sum())
                .isEqualTo(names);
        assertThat(rows.stream().filter(row -> row.path("overflow").asBoolean()))
                .hasSize(1);
        assertThat(Api.reasons(noisy)).contains("capped");

        JsonNode quiet = report(api, analyzer, "quiet", "by", "name");
        assertThat(quiet.path("rows")).hasSize(100);
        assertThat(Api.reasons(quiet)).isEmpty();
    }

    private byte[] frame(String analyzer, String domain, String name) {
        if (analyzer.equals("business")) {
            return LoneRecords.metric(domain, now, name, "C", "1");
        }
        return senders.computeIfAbsent(domain, Sender::new)
                .binary(analyzer.equals("event") ? event("URL", name, now) : transaction("URL", name, now, 1_000));
    }
}
