package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Wire;
import io.catamount.testkit.load.ShopTraffic;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the tarball share. The data directory has a space in its path, and no server outlives its test. */
abstract class PackagedProduct {
    static final boolean LONG = Boolean.getBoolean("catamount.long");
    private static final String QUICK_COMPILER = " -XX:TieredStopAtLevel=1";

    static Installation installation;

    /** The time to date trees with. */
    final long now = System.currentTimeMillis();

    Path data;

    /** More options for the servers that are started from now on. */
    String javaOptions = "";

    private final List<ServerProcess> servers = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void install() throws IOException {
        installation = Installation.shared();
    }

    @BeforeEach
    void chooseDataDirectory(@TempDir Path folder) {
        data = folder.resolve("cat data");
    }

    @AfterEach
    void killServers() throws IOException {
        for (ServerProcess server : servers) {
            server.kill();
            System.out.print(server.output());
        }
        installation = Installation.shared();
    }

    ServerProcess start(String... flags) throws IOException {
        return startWithHeap("512m", flags);
    }

    ServerProcess startWithHeap(String size, String... flags) throws IOException {
        return startIn(data, size, flags);
    }

    /** A server that lives for seconds would spend most of them in the optimising compiler. */
    ServerProcess startIn(Path directory, String heap, String... flags) throws IOException {
        return startWithOptions(directory, "-Xmx" + heap + (LONG ? "" : QUICK_COMPILER), flags);
    }

    /** With the optimising compiler, as users run it. */
    ServerProcess startForBenchmark() throws IOException {
        return startWithOptions(data, "-Xmx512m");
    }

    private ServerProcess startWithOptions(Path directory, String options, String... flags) throws IOException {
        ServerProcess server = ServerProcess.start(installation, directory, options + " " + javaOptions, flags);
        servers.add(server);
        return server;
    }

    /** Starts a server with no token set, and does not wait for its recovery. */
    ServerProcess launch(String... flags) throws IOException {
        servers.add(ServerProcess.launch(installation, data, Map.of("JAVA_OPTS", QUICK_COMPILER), flags));
        return servers.get(servers.size() - 1);
    }

    /** Of every server of this test, whether or not it still runs. */
    void assertNoStackTraceWasLogged() {
        assertThat(servers).allSatisfy(server -> assertThat(server.output()).doesNotContain("\tat "));
    }

    /** Runs a command that was made elsewhere, and does not wait for the server's recovery. */
    ServerProcess launch(ProcessBuilder command) throws IOException {
        ServerProcess server = ServerProcess.launch(command);
        servers.add(server);
        return server;
    }

    /** Sends frames as they are made, over one connection, and closes it. */
    static void send(ServerProcess server, int count, IntFunction<byte[]> frame) throws IOException {
        try (Wire wire = new Wire(server.port())) {
            ByteArrayOutputStream batch = new ByteArrayOutputStream();
            for (int i = 0; i < count; i++) {
                batch.writeBytes(frame.apply(i));
                if (batch.size() > 64 << 10 || i == count - 1) {
                    wire.write(batch.toByteArray());
                    batch.reset();
                }
            }
        }
    }

    /** A report over whole hours that hold all of this test. */
    JsonNode report(Api api, String analyzer, String domain, String... parameters) {
        long hour = Duration.ofHours(1).toMillis();
        long thisHour = now - now % hour;
        return api.report(analyzer, domain, thisHour - hour, thisHour + 2 * hour, parameters);
    }

    static long total(JsonNode report) {
        return report.path("total").path("count").asLong();
    }

    /** The tree counts and the reports are kept apart, so a tree that either has twice or lacks sets them at odds. */
    void assertShopTreesCountedOnce(Api api, long trees) {
        JsonNode books = api.awaitSettled(trees);
        assertThat(books.path("received").asLong()).as("%s", books).isEqualTo(trees);
        assertThat(books.path("counted").asLong()).as("%s", books).isEqualTo(trees);
        assertThat(books.path("refused").asLong() + books.path("duplicates").asLong())
                .as("%s", books)
                .isZero();
        long transactions = 0;
        long successfulEvents = 0;
        long treesByHost = 0;
        for (String domain : ShopTraffic.DOMAINS) {
            transactions += total(report(api, "transaction", domain));
            JsonNode events = report(api, "event", domain);
            successfulEvents +=
                    total(events) - events.path("total").path("failures").asLong();
            treesByHost +=
                    report(api, "state", domain).path("total").path("trees").asLong();
        }
        assertThat(transactions).as("transactions").isEqualTo(trees * ShopTraffic.TRANSACTIONS_PER_TREE);
        assertThat(successfulEvents).as("events").isEqualTo(trees * ShopTraffic.EVENTS_PER_SUCCESSFUL_TREE);
        assertThat(treesByHost).as("trees in the state report").isEqualTo(trees);
    }

    static void assertOpensAsOneTree(Api api, String id) {
        Api.Reply trace = api.trace(id);
        assertThat(trace.status()).as(trace.body()).isEqualTo(200);
        assertThat(trace.json().path("trees")).as(id).hasSize(1);
    }

    static long counted(Api api) {
        return api.state().path("trees").path("counted").asLong();
    }
}
