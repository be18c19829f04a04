package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.Program;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the changelog's steps from a running cluster of 0.1.0, with clients and an exporter that go on through them. It takes that
 * release's tarball from {@code CATAMOUNT_0_1_0}, or else builds it from the repository's history.
 */
@Tag("long")
class ClusterUpgradeIT extends PackagedCluster {
    private static final String COMMIT = "f1dccbf6280c9b323e533674a6b61cf9a59f7788";
    private static final int PROCESSES = 12;

    private final List<String> traceIds = new ArrayList<>();
    private long calls;
    private long startedMillis;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void nothingIsLostOrCountedTwice(@TempDir Path folder) throws Exception {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
        Installation current = installation;
        Installation released = Installation.unpack(releasedTarball(folder), folder.resolve("released"));
        try (Postgres database = new Postgres();
                ObjectStore bucket = new ObjectStore();
                Kafka kafka = new Kafka()) {
            flags.addAll(database.newFlags());
            flags.addAll(bucket.flags("cat"));
            useKafka(kafka, folder);
            installation = released;
            join(folder, 1, 2);
            List<Integer> ports =
                    running.values().stream().map(ServerProcess::port).toList();
            List<Catamount> clients = IntStream.range(0, 4)
                    .mapToObj(number -> Catamount.builder()
                            .domain("shop")
                            .address("10.0.0." + number)
                            .servers("127.0.0.1:" + ports.get(number % 2))
                            .start())
                    .toList();
            SpanExporter exporter = new SpanExporter(1, this::httpPorts);
            String token = anyApi().call("POST", "/api/v1/tokens", "{\"name\":\"script\",\"role\":\"viewer\"}")
                    .json()
                    .path("secret")
                    .asText();
            assertThat(anyApi().call("PUT", "/api/v1/rules/failing", """
                {"name": "failing", "source": "requests", "conditions": [{"measure": "failures", "atLeast": 1}]}""").status())
                    .isEqualTo(204);
            startedMillis = System.currentTimeMillis() - 1_000;
            makeCalls(clients);
            flush(clients);
            long traces = exporter.exportBatch();
            TracesData unanswered = lateRequests();
            exporter.send("traces", unanswered);
            exporter.send("metrics", totals(10));
            awaitRows(anyApi(), "dependency", "back", "kind caller count", "service front " + traces);

            installation = current;
            assertThatThrownBy(() -> join(folder, 3)).hasStackTraceContaining("stop all servers");

            // 1. Back up.
            assertThat(Installation.run(released.command(
                            "catctl",
                            Map.of(),
                            List.of(
                                    "backup",
                                    folder.resolve("backup").toString(),
                                    "--url=http://127.0.0.1:" + httpPorts().get(0),
                                    "--token=" + ServerProcess.TOKEN))))
                    .satisfies(outcome ->
                            assertThat(outcome.status()).as(outcome.err()).isZero());
            // 2. Stop all. One does not stop in time, and leaves trees that only Kafka has.
            running.remove(1).terminate();
            awaitBalance();
            makeCalls(clients);
            flush(clients);
            running.remove(2).kill();
            makeCalls(clients);
            assertThat(bucket.keys("cat")).isNotEmpty();
            // 3. Start all, with the same settings and directories.
            clientPorts.putAll(Map.of(1, ports.get(0), 2, ports.get(1)));
            join(folder, 1, 2);

            flush(clients);
            clients.forEach(Catamount::close);
            exporter.send("traces", unanswered);
            exporter.send("metrics", totals(15));
            traces += exporter.exportBatch();
            anyApi().awaitSettled(calls);
            for (int port : httpPorts()) {
                Api api = new Api(port, token);
                Await.until(() -> total(report(api, "transaction", "shop", "type", "URL")), count -> count == calls);
                awaitRows(api, "transaction", "late", "type count", "URL " + PROCESSES);
                awaitRows(
                        api, "transaction", "front", "type count", "Call " + traces, "SQL " + traces, "URL " + traces);
                awaitRows(api, "dependency", "back", "kind caller count", "service front " + traces);
                assertThat(report(api, "business", "till").at("/rows/0/sum").asInt())
                        .isEqualTo(15 * PROCESSES);
                assertThat(traceIds).isNotEmpty().allSatisfy(id -> assertOpensAsOneTree(api, id));
                assertThat(api.get("/api/v1/rules").findValuesAsText("name")).contains("failing");
            }
        }
    }

    private void makeCalls(List<Catamount> clients) {
        for (Catamount client : clients) {
            for (int number = 0; number < 100; number++) {
                try (Transaction call = client.transaction("URL", "/pay")) {
                    call.status("0");
                    if (calls++ % 50 == 0) {
                        traceIds.add(call.traceId());
                    }
                }
            }
        }
    }

    private static void flush(List<Catamount> clients) {
        for (Catamount client : clients) {
            assertThat(client.flush(Duration.ofSeconds(90))).isTrue();
            assertThat(client.droppedCalls()).isZero();
        }
    }

    private TracesData lateRequests() {
        return OtlpRequests.traces(
                "late",
                IntStream.rangeClosed(1, PROCESSES)
                        .mapToObj(trace -> OtlpRequests.url(trace, 1, 0, "/")
                                .setStartTimeUnixNano(now * 1_000_000)
                                .setEndTimeUnixNano(now * 1_000_000 + 1_000))
                        .toArray(Span.Builder[]::new));
    }

    /** The processes are young, so a shard that did not know them would count them from their beginning. */
    private MetricsData totals(long total) {
        MetricsData.Builder request = MetricsData.newBuilder();
        for (int pid = 0; pid < PROCESSES; pid++) {
            request.mergeFrom(OtlpRequests.metrics(
                    OtlpRequests.resource("till", "process.pid", pid),
                    OtlpRequests.cumulative(
                            "orders", startedMillis * 1_000_000 + pid, System.currentTimeMillis() * 1_000_000, total)));
        }
        return request.build();
    }

    private static Path releasedTarball(Path folder) throws IOException {
        String given = System.getenv("CATAMOUNT_0_1_0");
        if (given != null) {
            return Path.of(given);
        }
        Path sources = Files.createDirectory(folder.resolve("sources"));
        String archive = folder.resolve("sources.tar").toString();
        Installation.Outcome found = Installation.run(new ProcessBuilder(
                "git", "-C", System.getProperty("catamount.root"), "archive", "--output=" + archive, COMMIT));
        assumeTrue(found.status() == 0, "this checkout lacks 0.1.0's commit; name its tarball in CATAMOUNT_0_1_0");
        Installation.Outcome build = Installation.run(new ProcessBuilder(
                        "sh",
                        "-c",
                        "tar -xf \"$0\" && ./mvnw --quiet --batch-mode -DskipTests --projects distribution --also-make package",
                        archive)
                .directory(sources.toFile()));
        assertThat(build.status()).as("%s", build).isZero();
        return sources.resolve("distribution/target/catamount-0.1.0.tar.gz");
    }
}
