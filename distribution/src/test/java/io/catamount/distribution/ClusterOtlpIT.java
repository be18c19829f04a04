package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three packaged servers take OTLP while the leader is killed. The long run also starts, pauses and stops one. */
class ClusterOtlpIT extends PackagedCluster {
    private static final int EXPORTERS = 4;

    private final AtomicLong traces = new AtomicLong();
    private volatile boolean loading = true;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everyAcknowledgedSpanCountsOnceAndTheMapIsExact(@TempDir Path folder) throws Exception {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
        try (Postgres database = new Postgres();
                Kafka kafka = new Kafka()) {
            flags.addAll(database.newFlags());
            useKafka(kafka, folder);
            join(folder, 1, 2, 3);
            assertThat(anyApi().state().at("/cluster/servers")).hasSize(3);
            List<CompletableFuture<Void>> exporters = IntStream.rangeClosed(1, EXPORTERS)
                    .mapToObj(number ->
                            CompletableFuture.runAsync(() -> export(number), task -> new Thread(task).start()))
                    .toList();
            try {
                awaitMoreTraces();
                int killed = leader();
                running.get(killed).kill();
                running.remove(killed);
                for (String route : List.of(
                        "alerts", "domains", "live?domain=front", "traces?domain=front", "explore?domain=front")) {
                    assertThat(anyApi().call("/api/v1/" + route).status())
                            .as(route)
                            .isIn(200, 503);
                }
                awaitBalance();
                awaitMoreTraces();
                retire(killed);
                if (LONG) {
                    join(folder, 4);
                    awaitMoreTraces();
                    pauseAServer(new Random(1));
                    awaitMoreTraces();
                    running.remove(leader()).terminate();
                    awaitBalance();
                    awaitMoreTraces();
                }
            } finally {
                loading = false;
                exporters.forEach(CompletableFuture::join);
            }

            long sent = traces.get();

            System.out.println(sent + " traces; the books are " + anyApi().awaitSettled(3 * sent));
            for (ServerProcess server : running.values()) {
                Api api = server.api();

                awaitRows(api, "transaction", "front", "type count", "Call " + sent, "SQL " + sent, "URL " + sent);
                awaitRows(api, "transaction", "back", "type count", "URL " + sent);
                awaitRows(
                        api,
                        "dependency",
                        "front",
                        "kind callee count",
                        "database orders " + sent,
                        "service back " + sent);
                awaitRows(api, "dependency", "back", "kind caller count", "service front " + sent);
                awaitRows(api, "matrix", "front", "name count sql/count", "/buy " + sent + " " + sent);
            }
            assertNoStackTraceWasLogged();
        }
    }

    private void export(int number) {
        SpanExporter exporter = new SpanExporter(number, this::httpPorts);
        while (loading) {
            traces.addAndGet(exporter.exportBatch());
        }
    }

    private void awaitMoreTraces() {
        long before = traces.get();
        Await.until(traces::get, now -> now >= before + 800);
    }

    private void retire(int node) throws IOException {
        List<String> arguments = List.of(
                "retire",
                "--node=" + node,
                "--url=http://127.0.0.1:" + httpPorts().get(0),
                "--token=" + ServerProcess.TOKEN);
        Await.until(() -> anyApi().state()
                .at("/cluster/servers")
                .findValuesAsText("state")
                .contains("unreachable"));

        Installation.Outcome outcome = Installation.run(installation.command("catctl", Map.of(), arguments));

        assertThat(outcome.out()).as(outcome.err()).contains("Retired server " + node);
        assertThat(anyApi().state().at("/cluster/servers").findValuesAsText("state"))
                .containsExactly("up", "up");
    }
}
