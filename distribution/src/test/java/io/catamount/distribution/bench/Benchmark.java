package io.catamount.distribution.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the packaged server from outside. It fails if a count or a percentile is wrong, and never for a speed. */
@Command(
        name = "bench.sh",
        showDefaultValues = true,
        subcommands = {
            WidthBenchmark.class,
            ScaleBenchmark.class,
            QueryBenchmark.class,
            OtlpBenchmark.class,
            PushBenchmark.class
        },
        description = {
            "Measures what a tree costs the packaged server.",
            "To measure the client, see bench.sh client --help."
        })
public final class Benchmark implements Callable<Integer> {
    static final long MAX_TREES = 1_000_000_000;
    private static final double MAX_PERCENTILE_ERROR = 0.01;

    @Option(
            names = "--rates",
            split = ",",
            defaultValue = "30000,100000,0",
            description = "Trees a second, for each run; 0 is unlimited.")
    List<Long> rates;

    @Option(
            names = "--protocols",
            split = ",",
            defaultValue = "NT1,V1",
            description = "Each rate is run over each of these. With --generator there is only NT1.")
    List<Protocol> protocols;

    @Option(names = "--seconds", description = "The length of each run. The default holds two checkpoints.")
    int seconds = 60;

    @Option(
            names = "--warm-up-seconds",
            description = "Load before the runs, for each protocol, at the highest paced rate.")
    int warmUpSeconds = 40;

    @Option(names = "--idle-seconds", description = "How long to let the idle server settle, and then to watch it.")
    int idleSeconds = 20;

    @Option(
            names = "--generator",
            paramLabel = "FILE.java",
            description = {
                "Send load with this single-file program. It takes port= rate= secs= count= conns= domains= hosts= prefix=,"
                        + " and prints a line of JSON"
                        + " with sent, and under first a domain with its URL calls' p50, p95, p99, p999 and p9999."
            })
    Path generatorSource;

    @Option(names = "--java-opts", description = "The server's JAVA_OPTS.")
    String javaOptions = "-Xmx512m";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final Path data = scratch.resolve("data");
    private long sentInAll;
    private boolean correct = true;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Installation installation = new Installation(scratch.resolve("home"));
        Map<Protocol, Generator> generators = new LinkedHashMap<>();
        if (generatorSource == null) {
            protocols.forEach(protocol -> generators.put(protocol, new BuiltInGenerator(protocol)));
        } else {
            generators.put(Protocol.NT1, new ExternalGenerator(generatorSource, Shape.STANDARD));
        }
        Yardstick yardstick = new Yardstick(generators.getOrDefault(Protocol.NT1, new BuiltInGenerator(Protocol.NT1)));
        print(
                "Java %s, %d cores, server with %s",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), javaOptions);
        print(
                "Load: %s, %.0f bytes a tree as NT1",
                generatorSource == null ? "built in" : generatorSource, yardstick.wireBytesPerTree());

        // A rehearsal, so that loading this JVM's HTTP client is not billed to the server's start.
        ServerProcess.start(installation, scratch.resolve("rehearsal"), javaOptions)
                .close();
        print("Ready after %.2f s as unpacked", secondsToReady(installation, scratch.resolve("cold")));
        installation.warmUp();
        long startNanos = System.nanoTime();
        try (ServerProcess server = ServerProcess.start(installation, data, javaOptions)) {
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            print("Ready after %.2f s once cat-warm-up has run", (double) (System.nanoTime() - startNanos) / 1e9);
            measureIdle(server);
            for (Map.Entry<Protocol, Generator> entry : generators.entrySet()) {
                warmUp(server, entry.getKey(), entry.getValue());
            }
            print(
                    "%n%8s %9s %11s %9s %12s %11s %9s %9s %7s %6s %9s %11s %8s %8s",
                    "protocol",
                    "rate",
                    "trees",
                    "trees/s",
                    "trees/CPU-s",
                    "CPU-us/tree",
                    "yardstick",
                    "scaled us",
                    "vs CAT",
                    "floor",
                    "vs floor",
                    "disk B/tree",
                    "peak MB",
                    "counted");
            for (long rate : rates) {
                for (Map.Entry<Protocol, Generator> entry : generators.entrySet()) {
                    measureRun(server, entry.getKey(), entry.getValue(), yardstick, rate);
                }
            }
        }
        for (long rate : rates) {
            measureRecovery(installation, generators.values().iterator().next(), rate);
        }
        print("%nThe yardstick is zlib level 1 over the same trees as NT1, in CPU-us a tree, timed after each run.");
        print(
                "Scaled is the cost on a machine whose yardstick is %.1f us. CAT took %.1f yardsticks a tree on such a machine;",
                Yardstick.REFERENCE_MICROS, Yardstick.CAT_IN_YARDSTICKS);
        print("it was not run here, so that comparison is indirect. Peak MB is the resident peak since the start.");
        print("The floor is the CPU-us of only receiving, compressing and forcing the NT1 bytes, at the same rate.");
        return correct ? 0 : 1;
    }

    private double secondsToReady(Installation installation, Path directory) throws IOException {
        long startNanos = System.nanoTime();
        try (ServerProcess server = ServerProcess.start(installation, directory, javaOptions)) {
            return (double) (System.nanoTime() - startNanos) / 1e9;
        }
    }

    /** Kills a server under load, when it has the most to count again: just before the longest stretch without a checkpoint would end. */
    private void measureRecovery(Installation installation, Generator generator, long rate) throws IOException {
        Path directory = scratch.resolve("killed" + rate);
        long trees;
        try (ServerProcess server = ServerProcess.start(installation, directory, javaOptions)) {
            trees = generator
                    .send(server.port(), rate, Math.min(seconds, 55), FileMessageLog.REPLAY_TREES * 19 / 20)
                    .trees();
            server.api().awaitSettled(trees);
        }
        print("Ready %.2f s after a kill -9 that followed %,d trees", secondsToReady(installation, directory), trees);
    }

    private void measureIdle(ServerProcess server) throws IOException, InterruptedException {
        TimeUnit.SECONDS.sleep(idleSeconds);
        Usage before = Usage.of(server, data);
        TimeUnit.SECONDS.sleep(idleSeconds);
        Usage idle = Usage.of(server, data).since(before);
        print(
                "Idle: %.2f%% of a core, %d MB resident at most",
                100 * idle.cpuSeconds() / idle.wallSeconds(), idle.peakResidentBytes() >> 20);
    }

    /** Percentiles are checked in the first warm-up, while the reports hold just one run of the generator. */
    private void warmUp(ServerProcess server, Protocol protocol, Generator generator) throws IOException {
        boolean first = sentInAll == 0;
        long margin = Duration.ofHours(1).toMillis();
        long from = System.currentTimeMillis() - margin;
        long rate = rates.stream().mapToLong(Long::longValue).max().orElseThrow();
        Generator.Sent sent = generator.send(server.port(), rate, warmUpSeconds, MAX_TREES);
        print("Warm-up over %s: %,d trees, counted: %s", protocol, sent.trees(), checkCounted(server, sent));
        if (!first) {
            return;
        }
        JsonNode urls = server.api()
                .report("transaction", sent.domain(), from, System.currentTimeMillis() + margin, "type", "URL")
                .path("total");
        for (String percentile : Generator.PERCENTILES) {
            double exact = sent.urlPercentiles().get(percentile);
            double reported = urls.path(percentile + "Ms").asDouble();
            double error = Math.abs(reported - exact) / exact;
            boolean close = error <= MAX_PERCENTILE_ERROR;
            correct &= close;
            print(
                    "  %-6s exact %9.3f ms, reported %9.3f ms, off by %.2f%%%s",
                    percentile, exact, reported, 100 * error, close ? "" : "  WRONG");
        }
    }

    private void measureRun(
            ServerProcess server, Protocol protocol, Generator generator, Yardstick yardstick, long rate)
            throws IOException {
        Usage before = Usage.of(server, data);
        Generator.Sent sent = generator.send(server.port(), rate, seconds, MAX_TREES);
        String counted = checkCounted(server, sent);
        Usage used = Usage.of(server, data).since(before);

        double trees = (double) sent.trees();
        double micros = used.cpuSeconds() * 1e6 / trees;
        double yardstickMicros = yardstick.microsPerTree();
        double yardsticks = micros / yardstickMicros;
        double floorMicros = Floor.microsPerTree(
                protocol == Protocol.NT1 ? generator : new BuiltInGenerator(Protocol.NT1), rate, scratch);
        print(
                "%8s %9s %,11d %,9.0f %,12.0f %11.2f %9.2f %9.2f %6.1fx %6.2f %8.1fx %11.1f %8d %8s",
                protocol,
                rate == Load.UNLIMITED ? "unlimited" : String.format(Locale.ROOT, "%,d", rate),
                sent.trees(),
                trees / seconds,
                trees / used.cpuSeconds(),
                micros,
                yardstickMicros,
                yardsticks * Yardstick.REFERENCE_MICROS,
                Yardstick.CAT_IN_YARDSTICKS / yardsticks,
                floorMicros,
                micros / floorMicros,
                (double) used.diskBytes() / trees,
                used.peakResidentBytes() >> 20,
                counted);
    }

    /** Waits for the server to finish with all that was sent. */
    private String checkCounted(ServerProcess server, Generator.Sent sent) {
        sentInAll += sent.trees();
        long counted = server.api().awaitSettled(sentInAll).path("counted").asLong();
        correct &= counted == sentInAll;
        return counted == sentInAll ? "all" : "WRONG by " + (counted - sentInAll);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    static void print(String format, Object... arguments) {
        System.out.println(String.format(Locale.ROOT, format, arguments));
    }
}
