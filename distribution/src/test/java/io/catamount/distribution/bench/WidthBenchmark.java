package io.catamount.distribution.bench;

import static io.catamount.distribution.bench.Benchmark.print;

import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import io.catamount.testkit.load.ShopTraffic.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A narrow fleet and two wide ones, each on its own server and all at once, through merges and the end of an hour. */
@Command(
        name = "width",
        showDefaultValues = true,
        description = "Measures what a wide fleet costs beside a narrow one.")
final class WidthBenchmark implements Callable<Integer> {
    private static final long HOUR = TimeUnit.HOURS.toMillis(1);

    /** An hour is merged for the last time three minutes after its end. */
    private static final long AFTER_THE_HOUR_MILLIS = TimeUnit.SECONDS.toMillis(230);

    private record Fleet(Shape shape, long rate) {}

    private record Result(Fleet fleet, double micros, double bytes, long peakBytes, boolean exact) {}

    private static final List<Fleet> FLEETS = List.of(
            new Fleet(Shape.STANDARD, 10_000),
            new Fleet(new Shape(200, 10, 1, 4), 10_000),
            new Fleet(new Shape(100, 50, 1, 5_000), 5_000));

    @Option(names = "--seconds", description = "The length of the timed run.")
    int seconds = 600;

    @Option(names = "--warm-up-seconds", description = "Load before it.")
    int warmUpSeconds = 130;

    @Option(
            names = "--now",
            description = "Begin at once. Otherwise it waits, so that the run includes the end of an hour.")
    boolean now;

    @Option(
            names = "--generator",
            paramLabel = "FILE.java",
            description = "Send the first two fleets' load with this program; see bench.sh --help.")
    Path generatorSource;

    @Option(names = "--java-opts", description = "The servers' JAVA_OPTS.")
    String javaOptions = "-Xmx512m";

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final Installation installation = new Installation(scratch.resolve("home"));

    @Override
    public Integer call() throws Exception {
        Yardstick yardstick = new Yardstick(new BuiltInGenerator(Protocol.NT1));
        if (!now) {
            long wait = Math.floorMod(
                    AFTER_THE_HOUR_MILLIS
                            - TimeUnit.SECONDS.toMillis((long) seconds + warmUpSeconds)
                            - System.currentTimeMillis(),
                    HOUR);
            print("Beginning in %d s", wait / 1_000);
            TimeUnit.MILLISECONDS.sleep(wait);
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Result> results = new ArrayList<>();
        try {
            for (Future<Result> run : threads.invokeAll(FLEETS.stream()
                    .<Callable<Result>>map(fleet -> () -> measure(fleet))
                    .toList())) {
                results.add(run.get());
            }
        } finally {
            threads.shutdownNow();
        }
        print(
                "%7s %11s %9s %11s %6s %11s %6s %8s %8s",
                "hosts",
                "connections",
                "trees/s",
                "CPU-us/tree",
                "ratio",
                "disk B/tree",
                "ratio",
                "peak MB",
                "counted");
        Result narrow = results.get(0);
        for (Result one : results) {
            Shape shape = one.fleet.shape;
            print(
                    "%,7d %,11d %,9d %11.2f %6.2f %11.1f %6.2f %8d %8s",
                    shape.domains() * shape.hostsEach(),
                    shape.connections(),
                    one.fleet.rate,
                    one.micros,
                    one.micros / narrow.micros,
                    one.bytes,
                    one.bytes / narrow.bytes,
                    one.peakBytes >> 20,
                    one.exact ? "all" : "WRONG");
        }
        print("%nThe yardstick is %.2f us.", yardstick.microsPerTree());
        return results.stream().allMatch(Result::exact) ? 0 : 1;
    }

    private Result measure(Fleet fleet) throws IOException {
        Path data = scratch.resolve("fleet" + FLEETS.indexOf(fleet));
        Generator generator = generatorSource == null || fleet.shape.connections() > Load.CONNECTIONS
                ? new BuiltInGenerator(Protocol.NT1, fleet.shape)
                : new ExternalGenerator(generatorSource, fleet.shape);
        long began = System.currentTimeMillis();
        try (ServerProcess server = ServerProcess.start(installation, data, javaOptions)) {
            long sent = generator
                    .send(server.port(), fleet.rate, warmUpSeconds, Benchmark.MAX_TREES)
                    .trees();
            server.api().awaitSettled(sent);
            Usage before = Usage.of(server, data);
            long trees = generator
                    .send(server.port(), fleet.rate, seconds, Benchmark.MAX_TREES)
                    .trees();
            server.api().awaitSettled(sent + trees);
            Usage used = Usage.of(server, data).since(before);
            boolean exact = ScaleBenchmark.transactions(server, fleet.shape, began)
                    == (sent + trees) * ShopTraffic.TRANSACTIONS_PER_TREE;
            return new Result(
                    fleet,
                    used.cpuSeconds() * 1e6 / (double) trees,
                    (double) used.diskBytes() / (double) trees,
                    used.peakResidentBytes(),
                    exact);
        }
    }
}
