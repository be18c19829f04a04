package io.catamount.distribution.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.distribution.Folders;
import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.load.ShopTraffic;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures what a wide fleet's trees, and OTLP's spans, cost each part of a cluster. Two servers count half of the partitions each, and
 * one of them also receives everything. It is run as a test for the sake of Kafka's class path, and fails only if a count is wrong.
 */
class ClusterBenchmark {
    private static final int SECONDS = Integer.getInteger("seconds", 60);
    private static final long RATE = Long.getLong("rate", 30_000);
    private static final long SPAN_RATE = Long.getLong("spanRate", 60_000);
    private static final int EXPORTS_IN_A_REQUEST = Integer.getInteger("batch", 512) / 512;
    private static final ShopTraffic.Shape FLEET = new ShopTraffic.Shape(200, 10, 1, 4);
    private static final int REQUESTS_IN_FLIGHT = Math.max(4, 32 / EXPORTS_IN_A_REQUEST);

    private final StringBuilder text = new StringBuilder();
    private final Map<String, ProcessHandle> roles = new LinkedHashMap<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final SpanLoad spanLoad = new SpanLoad();

    private final long began = System.currentTimeMillis();
    private Yardstick yardstick;
    private String url;
    private Path kafkaData;
    private long trees;
    private long spans;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void measure(@TempDir Path folder) throws Exception {
        yardstick = new Yardstick(new BuiltInGenerator(Protocol.NT1));
        try (Postgres database = new Postgres();
                ObjectStore bucket = new ObjectStore();
                Kafka kafka = new Kafka()) {
            url = database.newUrl();
            kafkaData = kafka.folder().resolve("data");
            List<String> flags = new ArrayList<>(bucket.flags("cat"));
            Collections.addAll(
                    flags, "--store-mode=db", "--store-url=" + url, "--kafka=" + kafka.address(), "--drain-time=0s");
            try (ServerProcess counter = start(folder, flags, 1);
                    ServerProcess receiver = start(folder, flags, 2)) {
                Await.until(
                        receiver.api()::state,
                        state -> state.path("problems").isEmpty()
                                && state.at("/cluster/servers/1/partitions").size() == 6);
                roles.putAll(Map.of(
                        "receiver",
                        receiver.handle(),
                        "other server",
                        counter.handle(),
                        "Kafka",
                        kafka.handle(),
                        "PostgreSQL",
                        database.handle(),
                        "S3",
                        bucket.handle()));
                // The spans come first, as the fleet's checkpoints would go on into their run.
                sendSpans(receiver, SECONDS * 3 / 4);
                run("OTLP", "span", SECONDS / 2, () -> sendSpans(receiver, SECONDS / 2));
                if (RATE > 0) {
                    sendTrees(receiver);
                    run("NT1", "tree", SECONDS, () -> sendTrees(receiver));
                }

                assertThat(ScaleBenchmark.transactions(counter, FLEET, began))
                        .isEqualTo(trees * ShopTraffic.TRANSACTIONS_PER_TREE);
                assertThat(countedSpans(counter)).isEqualTo(spans);
            }
        }
        Files.writeString(Path.of("target", "cluster-benchmark.txt"), text);
    }

    private static ServerProcess start(Path folder, List<String> flags, int node) throws IOException {
        return ServerProcess.start(
                Installation.shared(),
                folder.resolve("server" + node),
                "-Xmx1g",
                Stream.concat(flags.stream(), Stream.of("--server-node=" + node))
                        .toArray(String[]::new));
    }

    /** A whole number of minutes has as many checkpoints, wherever it begins. */
    private long sendTrees(ServerProcess receiver) {
        long before = receiver.api().awaitSettled(0).path("counted").asLong();
        long sent = new BuiltInGenerator(Protocol.NT1, FLEET)
                .send(receiver.port(), RATE, SECONDS, Long.MAX_VALUE)
                .trees();
        trees += sent;
        assertThat(receiver.api().awaitSettled(before + sent).path("counted").asLong())
                .isEqualTo(before + sent);
        return sent;
    }

    /** A request that is not taken shows as spans that were not counted. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private long sendSpans(ServerProcess receiver, int seconds) throws InterruptedException {
        Semaphore free = new Semaphore(REQUESTS_IN_FLIGHT);
        long start = System.nanoTime();
        long sent = 0;
        while (sent < SPAN_RATE * seconds) {
            LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(sent) / SPAN_RATE - System.nanoTime());
            List<SpanLoad.Export> request = spanLoad.next(EXPORTS_IN_A_REQUEST);
            sent += request.stream().mapToInt(export -> export.spans().size()).sum();
            free.acquire();
            http.sendAsync(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + receiver.httpPort() + "/v1/traces"))
                                    .header("Content-Type", "application/x-protobuf")
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(SpanLoad.asOtlp(request)))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .whenComplete((reply, failure) -> free.release());
        }
        free.acquire(REQUESTS_IN_FLIGHT);
        receiver.api().awaitSettled(0);
        spans += sent;
        return sent;
    }

    private long countedSpans(ServerProcess server) {
        long hour = TimeUnit.HOURS.toMillis(1);
        return IntStream.range(0, 10)
                .boxed()
                .flatMap(pair -> Stream.of("front-" + pair, "back-" + pair))
                .mapToLong(domain -> server.api()
                        .report("transaction", domain, began - hour, began + 2 * hour)
                        .at("/total/count")
                        .asLong())
                .sum();
    }

    private void run(String protocol, String unit, int seconds, Callable<Long> load) throws Exception {
        Map<String, Double> before = readings();
        long sent = load.call();
        Map<String, Double> after = readings();
        text.append(String.format(
                Locale.ROOT,
                "%s, %,d %ss in %d s, yardstick %.1f us%n",
                protocol,
                sent,
                unit,
                seconds,
                yardstick.microsPerTree()));
        after.forEach((name, value) -> text.append(String.format(
                Locale.ROOT,
                "  %-24s %,14.0f a minute %12.5f a %s%n",
                name,
                (value - before.get(name)) * 60 / seconds,
                (value - before.get(name)) / (double) sent,
                unit)));
    }

    private Map<String, Double> readings() throws IOException, SQLException {
        Map<String, Double> readings = new TreeMap<>();
        try (Stream<Path> partitions = Files.list(kafkaData)) {
            for (Path partition : partitions
                    .filter(path -> path.getFileName().toString().startsWith("catamount-"))
                    .toList()) {
                readings.merge("bytes in Kafka", (double) Folders.bytesUnder(partition), Double::sum);
            }
        }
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
