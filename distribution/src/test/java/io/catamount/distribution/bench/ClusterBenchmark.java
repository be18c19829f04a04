package io.catamount.distribution.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.distribution.Folders;
import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures what a tree costs each role of a cluster. The topic has one partition, so the first server only counts and the
 * second only receives. It is run as a test for the sake of Kafka's class path, and fails only if a count is wrong.
 */
class ClusterBenchmark {
    private static final int SECONDS = Integer.getInteger("seconds", 120);
    private static final long RATE = Long.getLong("rate", 40_000);

    private final StringBuilder text = new StringBuilder();
    private final Map<String, ProcessHandle> roles = new LinkedHashMap<>();
    private long sent;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void measure(@TempDir Path folder) throws Exception {
        Yardstick yardstick = new Yardstick(new BuiltInGenerator(Protocol.NT1));
        try (Postgres database = new Postgres();
                ObjectStore bucket = new ObjectStore();
                Kafka kafka = new Kafka()) {
            String url = database.newUrl();
            List<String> flags = new ArrayList<>(bucket.flags("cat"));
            Collections.addAll(
                    flags,
                    "--store-mode=db",
                    "--store-url=" + url,
                    "--kafka=" + kafka.address(),
                    "--kafka-partitions=1",
                    "--drain-time=0s");
            try (ServerProcess counter = start(folder, flags, 1);
                    ServerProcess receiver = start(folder, flags, 2)) {
                roles.putAll(Map.of(
                        "receiver",
                        receiver.handle(),
                        "counter",
                        counter.handle(),
                        "Kafka",
                        kafka.handle(),
                        "PostgreSQL",
                        database.handle(),
                        "S3",
                        bucket.handle()));
                for (Protocol protocol : Protocol.values()) {
                    send(receiver, protocol, RATE, SECONDS / 3);
                }
                run(receiver, url, Protocol.V1, RATE / 8, SECONDS, yardstick);
                run(receiver, url, Protocol.V1, RATE, SECONDS, yardstick);
                run(receiver, url, Protocol.NT1, RATE, SECONDS / 2, yardstick);
                assertThat(counter.api().state().at("/cluster/servers/0/leader").asBoolean())
                        .isTrue();
                counter.handle().destroy();
                counter.handle().onExit().join();
                text.append(String.format(
                        Locale.ROOT,
                        "Bytes a tree: %.1f in Kafka, %.1f in the bucket, of which %.1f are indexes%n",
                        (double) Folders.bytesUnder(kafka.folder().resolve("data/catamount-0")) / (double) sent,
                        (double) bucket.bytes("cat", "") / (double) sent,
                        (double) bucket.bytes("cat", ".idx") / (double) sent));
            }
        }
        Files.writeString(Path.of("target", "cluster-benchmark.txt"), text);
    }

    private static ServerProcess start(Path folder, List<String> flags, int node) throws IOException {
        return ServerProcess.start(
                Installation.shared(),
                folder.resolve("server" + node),
                "-Xmx512m",
                Stream.concat(flags.stream(), Stream.of("--server-node=" + node))
                        .toArray(String[]::new));
    }

    private long send(ServerProcess receiver, Protocol protocol, long rate, int seconds) {
        long trees = new BuiltInGenerator(protocol)
                .send(receiver.port(), rate, seconds, Long.MAX_VALUE)
                .trees();
        sent += trees;
        assertThat(receiver.api().awaitSettled(sent).path("counted").asLong()).isEqualTo(sent);
        return trees;
    }

    private void run(ServerProcess receiver, String url, Protocol protocol, long rate, int seconds, Yardstick yardstick)
            throws SQLException {
        Map<String, Double> before = readings(url);
        long trees = send(receiver, protocol, rate, seconds);
        Map<String, Double> after = readings(url);
        text.append(String.format(
                Locale.ROOT,
                "%s, %,d trees in %d s, yardstick %.1f us%n",
                protocol,
                trees,
                seconds,
                yardstick.microsPerTree()));
        after.forEach((name, value) -> text.append(String.format(
                Locale.ROOT,
                "  %-24s %,14.0f a minute %12.5f a tree%n",
                name,
                (value - before.get(name)) * 60 / seconds,
                (value - before.get(name)) / (double) trees)));
    }

    private Map<String, Double> readings(String url) throws SQLException {
        Map<String, Double> readings = new TreeMap<>();
        roles.forEach((role, process) -> readings.put(
                "CPU-us, " + role,
                Stream.concat(Stream.of(process), process.descendants())
                        .mapToDouble(ClusterBenchmark::cpuMicros)
                        .sum()));
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT n_tup_ins, n_tup_del, pg_current_wal_lsn() - '0/0' FROM pg_stat_user_tables WHERE relname = 'cat_part'")) {
            row.next();
            readings.putAll(Map.of(
                    "parts inserted",
                    row.getDouble(1),
                    "parts deleted",
                    row.getDouble(2),
                    "bytes of WAL",
                    row.getDouble(3)));
        }
        return readings;
    }

    /** With that of the children which have ended, as PostgreSQL's come and go. */
    private static double cpuMicros(ProcessHandle process) {
        try {
            String[] fields = Files.readString(Path.of("/proc/" + process.pid() + "/stat"))
                    .replaceFirst(".*\\) ", "")
                    .split(" ", -1);
            return 1e4
                    * IntStream.rangeClosed(11, 14)
                            .mapToDouble(field -> Double.parseDouble(fields[field]))
                            .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
