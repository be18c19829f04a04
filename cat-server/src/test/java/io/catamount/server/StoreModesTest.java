package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Capture;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.Redis;
import io.catamount.testkit.engines.SharedEngines;
import io.catamount.testkit.engines.StoreServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A whole server on each kind of store. */
@Tag("slow")
class StoreModesTest {
    @TempDir
    Path folder;

    @Test
    void theCapturesGiveTheSameReportsInEveryModeAndOnACluster() throws IOException {
        assumeFalse(Capture.all().isEmpty(), "the captures are absent");
        long end = Capture.all().stream().mapToLong(StoreModesTest::endOf).max().orElseThrow();
        Map<String, JsonNode> expected;
        try (TestServer server = new TestServer(folder.resolve("file"), end)) {
            replay(List.of(server));
            expected = everyReport(server, end);
        }
        assertThat(expected.values().stream()
                        .filter(report -> !report.path("rows").isEmpty()))
                .hasSizeGreaterThan(100);

        // The cluster below is on PostgreSQL.
        for (String kind : List.of("mysql", "redis")) {
            try (TestServer server = new TestServer(
                    folder.resolve(kind),
                    end,
                    SharedEngines.store(kind).newFlags().toArray(String[]::new))) {
                replay(List.of(server));
                // So that all is read back from the store.
                server.restartAfter(Duration.ZERO);
                assertSame(kind, everyReport(server, end), expected);
            }
        }
        try (TestCluster cluster = new TestCluster(folder, "postgresql")) {
            cluster.nowMillis = end;
            cluster.add(1);
            cluster.add(2);
            replay(cluster.servers);
            assertSame("a cluster", everyReport(cluster.servers.get(1), end), expected);
        }
    }

    private static long endOf(Capture capture) {
        try {
            return capture.expected().path("toMs").asLong();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void replay(List<TestServer> servers) throws IOException {
        long frames = 0;
        int turn = 0;
        for (Capture capture : Capture.all()) {
            Wire.send(servers.get(turn++ % servers.size()).port(), List.of(capture.bytes()));
            frames += capture.expected().path("frames").asLong();
        }
        assertThat(servers.get(0).api().awaitSettled(frames).path("counted").asLong())
                .isEqualTo(frames);
    }

    /** Each at its finest, with its histograms and links. */
    private static Map<String, JsonNode> everyReport(TestServer server, long end) {
        Map<String, JsonNode> reports = new TreeMap<>();
        for (JsonNode report : server.api().get("/api/v1/reports").path("reports")) {
            String by = report.path("dimensions")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(","));
            for (String domain : server.api().get("/api/v1/domains").findValuesAsText("name")) {
                String name = report.path("name").asText();
                reports.put(
                        name + " of " + domain,
                        server.api()
                                .report(
                                        name,
                                        domain,
                                        Resolution.DAY.floor(end) - 24 * HOUR,
                                        Resolution.HOUR.ceil(end + 1),
                                        "by",
                                        by,
                                        "detail",
                                        "true"));
            }
        }
        return reports;
    }

    private static void assertSame(String kind, Map<String, JsonNode> found, Map<String, JsonNode> expected) {
        assertThat(found.keySet()).as(kind).isEqualTo(expected.keySet());
        expected.forEach((name, report) ->
                assertThat(found.get(name)).as("%s on %s", name, kind).isEqualTo(report));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whileTheStoreIsDownIntakeGoesOnAndAnswersSayWhatTheyLack(boolean sql) throws IOException {
        SharedEngines.assumeInstalled();
        try (StoreServer store = sql ? new Postgres() : new Redis();
                TestServer server = new TestServer(folder, NOW, store.newFlags().toArray(String[]::new));
                V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(V1Client.block(1))).isEqualTo(V1Client.OK);
            server.api().awaitSettled(1);
            server.api().get("/api/v1/domains");
            assertThat(server.api().call("/api/v1/backup").status()).isEqualTo(200);

            store.stop();
            assertThat(client.send(V1Client.block(2))).isEqualTo(V1Client.OK);
            server.api().awaitSettled(2);
            server.clock.advance(Duration.ofMinutes(2));
            Await.until(
                    () -> server.api().state().path("analyzers").toString(),
                    analyzers -> analyzers.contains("cannot save"));
            assertThat(client.send(V1Client.block(3))).isEqualTo(V1Client.OK);
            assertThat(Otlp.post(
                                    server.httpPort(),
                                    "traces",
                                    Otlp.PROTOBUF,
                                    Otlp.traces("shop", Otlp.url(1, 1, 0, "/")).toByteArray())
                            .statusCode())
                    .isEqualTo(200);

            JsonNode partial = server.hour("shop", TEN);
            assertThat(Api.reasons(partial)).contains("storeDown");
            assertThat(partial.at("/completeness/complete").asBoolean()).isFalse();
            assertThat(partial.at("/total/count").asLong()).isBetween(1L, 3L);
            assertThat(server.api().trace("v1-3").status()).isEqualTo(200);
            assertThat(server.api().get("/api/v1/domains").findValuesAsText("name"))
                    .containsExactly("shop");
            assertThat(server.api().call("/readyz").status()).isEqualTo(503);
            assertThat(server.api().call("/readyz?exclude=store").status()).isEqualTo(200);
            assertThat(server.api().state().path("problems").toString())
                    .contains("cannot be reached")
                    .doesNotContain("s3cret");
            Visitor.root(server)
                    .post("/api/v1/tokens", "name", "x", "role", "viewer")
                    .expect(503, "needs the store");

            store.start();
            server.api().awaitSettled(4);
            Await.until(() -> server.api().state().path("problems"), JsonNode::isEmpty);
            assertThat(server.count("shop", TEN)).isEqualTo(4);
            server.restartAfter(Duration.ZERO);
            assertThat(server.count("shop", TEN)).isEqualTo(4);
            assertThat(Api.reasons(server.hour("shop", TEN))).isEmpty();
        }
    }

    @Test
    void aSecondServerOnOneStoreIsRefused() throws IOException {
        String[] flags = SharedEngines.store("redis").newFlags().toArray(String[]::new);
        try (TestServer first = new TestServer(folder.resolve("first"), NOW, flags)) {
            assertThatThrownBy(() -> new TestServer(folder.resolve("second"), NOW, flags))
                    .hasMessageContaining("is using this store");
            first.deliver(new Sender("shop"), Call.transaction("URL", "/", NOW, 1_000));
        }
        try (TestServer next = new TestServer(folder.resolve("second"), NOW + 1_000, flags)) {
            next.deliver(new Sender("shop"), Call.transaction("URL", "/", NOW, 1_000));
            Await.until(() -> next.count("shop", TEN), count -> count == 2);
        }
    }

    @Test
    void aKilledServerThatComesBackOnAnotherDirectoryOwnsUpAndOneWithoutItsStoreIsRefused() throws IOException {
        List<String> flags = SharedEngines.store("redis").newFlags();
        String url = flags.stream()
                .filter(flag -> flag.startsWith("--store-url="))
                .findFirst()
                .orElseThrow()
                .split("=", 2)[1];
        try (PortableStore store = StoreLocation.of(url, folder).open()) {
            TestServer first = new TestServer(folder.resolve("first"), NOW, flags.toArray(String[]::new));
            Map<String, String> running = store.list(StoreCopy.SERVERS);
            first.close();
            // As a kill leaves it.
            running.forEach((key, member) -> store.put(StoreCopy.SERVERS, key, member));
        }

        try (TestServer next = new TestServer(folder.resolve("second"), NOW, flags.toArray(String[]::new))) {
            assertThat(Api.reasons(next.hour("shop", TEN))).containsExactly("uncleanStop");
        }
        assertThatThrownBy(() -> new TestServer(folder.resolve("second"), NOW))
                .hasMessageContaining("was used with a db or redis store");
    }
}
