package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Packaged servers on real Kafka, PostgreSQL and S3, under a known load, while they fail. The short run kills the
 * leader and stops the next one. The long run also pauses a server, and takes Kafka and the store away.
 */
class ClusterIT extends PackagedCluster {
    private static final int CLIENTS = 6;
    private static final String DOMAIN = "shop";

    private final List<String> traceIds = new CopyOnWriteArrayList<>();
    private final AtomicLong calls = new AtomicLong();
    private volatile boolean loading = true;

    static LongStream seeds() {
        return LongStream.range(0, LONG ? 3 : 1);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void countsAreExactTracesOpenAndAnAlertFiresOnce(long seed, @TempDir Path folder) throws Exception {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
        Random random = new Random(seed);
        try (Postgres database = new Postgres();
                ObjectStore bucket = new ObjectStore();
                Kafka kafka = new Kafka();
                StandIn webhook = new StandIn(Vendor.WEBHOOK)) {
            flags.addAll(database.newFlags());
            flags.addAll(bucket.flags("cat"));
            useKafka(kafka, folder);
            // Small segments, so that many are archived.
            flags.addAll(List.of("--kafka-partitions=6", "--checkpoint-interval=8s", "--disk-cap=16MB"));
            join(folder, LONG ? new int[] {1, 2, 3} : new int[] {1, 2});
            List<Catamount> clients = IntStream.range(0, CLIENTS)
                    .mapToObj(number -> Catamount.builder()
                            .domain(DOMAIN)
                            .address("10.0.0." + number)
                            .servers("127.0.0.1:"
                                    + running.get(1 + number % running.size()).port())
                            .start())
                    .toList();
            CompletableFuture<Void> load = CompletableFuture.runAsync(
                    () -> makeCalls(clients, new Random(seed)), task -> new Thread(task).start());
            try {
                assertThat(anyApi().call("PUT", "/api/v1/senders/hook", webhook.senderJson())
                                .status())
                        .isLessThan(300);
                assertThat(anyApi().call("POST", "/api/v1/alerting", """
{"yaml": "rules: [{name: failing, source: requests, conditions: [{measure: failures, atLeast: 1, minutes: 60, over: whole}]}]\\nsenders: [{name: hook, type: webhook, settings: {url: '%s'}}]"}""".formatted(webhook.url()))
                                .status())
                        .isEqualTo(200);
                Await.until(() -> !bucket.keys("cat").isEmpty());

                // The leader goes first, and its disk with it.
                int killed = leader();
                running.remove(killed).kill();
                JsonNode meanwhile = report(anyApi(), "transaction", DOMAIN);
                assertThat(Api.reasons(meanwhile)).contains("unreachable");
                awaitBalance();

                // The new server names the same bucket in the other way, and takes over what the others have archived.
                flags.removeAll(bucket.flags("cat"));
                flags.addAll(bucket.virtualHostedFlags("cat"));
                javaOptions = bucket.hostsOption();
                join(folder, 4);
                Await.until(() -> !webhook.accepted().isEmpty());

                if (LONG) {
                    pauseAServer(random);
                    stopKafkaAndTheStore(kafka, database);
                }
            } finally {
                loading = false;
                load.join();
            }
            for (Catamount client : clients) {
                assertThat(client.flush(Duration.ofSeconds(90))).isTrue();
                assertThat(client.droppedCalls()).isZero();
            }
            awaitBalance();
            running.remove(leader()).terminate();
            awaitBalance();
            clients.forEach(Catamount::close);

            JsonNode books = anyApi().awaitSettled(calls.get());
            System.out.println(calls + " calls; the books are " + books + ", and the bucket has "
                    + bucket.keys("cat").size() + " files");
            assertThat(books.path("refused").asLong()).isZero();
            for (ServerProcess server : running.values()) {
                JsonNode report = Await.until(
                        () -> report(server.api(), "transaction", DOMAIN, "type", "URL"),
                        answer -> Api.reasons(answer).isEmpty());
                assertThat(total(report)).isEqualTo(calls.get());
                assertThat(server.api().get("/api/v1/alerts").findValuesAsText("rule"))
                        .containsExactly("failing");
            }
            assertThat(traceIds).hasSizeGreaterThan(20).allSatisfy(id -> assertOpensAsOneTree(anyApi(), id));
            // A delivery may be repeated, under the same id, if its server dies before noting it.
            assertThat(webhook.accepted().stream()
                            .map(request -> request.json().path("id").asText())
                            .distinct())
                    .hasSize(1);
            assertThat(anyApi().get("/api/v1/alert-history").path("alerts")).isEmpty();
            assertNoStackTraceWasLogged();
        }
    }

    private void stopKafkaAndTheStore(Kafka kafka, Postgres database) throws Exception {
        kafka.stop();
        database.stop();
        Await.until(() -> anyApi().state().at("/store/problem").isTextual());
        assertThat(Api.reasons(report(anyApi(), "transaction", DOMAIN))).contains("storeDown");
        database.start();
        kafka.start();
    }

    private void makeCalls(List<Catamount> clients, Random random) {
        byte[] noise = new byte[900];
        while (loading) {
            for (Catamount client : clients) {
                // Large at first, so that segments fill. Later ones must fit in the clients' buffers while nothing is
                // taken.
                random.nextBytes(noise);
                try (Transaction call = client.transaction("URL", "/pay")) {
                    call.data(
                            "noise", calls.get() < 12_000 ? Base64.getEncoder().encodeToString(noise) : "");
                    call.status(calls.get() % 50 == 0 ? "Declined" : "0");
                    if (calls.incrementAndGet() % 499 == 0) {
                        traceIds.add(call.traceId());
                    }
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(calls.get() < 12_000 ? 2 : 20));
        }
    }
}
