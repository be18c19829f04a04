package io.catamount.distribution.bench;

import static io.catamount.distribution.bench.Benchmark.print;

import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.load.ShopTraffic;
import io.catamount.testkit.load.ShopTraffic.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same rate of trees, spread ten times as widely in one way after another. It fails if a count is wrong or a server dies. */
@Command(
        name = "scale",
        showDefaultValues = true,
        description = "Measures what more domains, hosts, names, connections and history cost.")
final class ScaleBenchmark implements Callable<Integer> {
    private static final long HOUR = TimeUnit.HOURS.toMillis(1);
    private static final Pattern HEAP_AFTER_FULL_COLLECTION = Pattern.compile("Pause Full.*->(\\d+)M");

    private enum Case {
        STANDARD(Shape.STANDARD, 0),
        DOMAINS(new Shape(200, 5, 1, 4), 0),
        HOSTS(new Shape(20, 50, 1, 4), 0),
        NAMES(new Shape(20, 5, 10, 4), 0),
        CONNECTIONS(new Shape(20, 5, 1, 40), 0),
        HOT_DOMAIN(new Shape(1, 100, 1, 4), 0),

        HISTORY(Shape.STANDARD, 3),
        MORE_HISTORY(Shape.STANDARD, 30);

        @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
        final Shape shape;

        final int storedDays;

        Case(Shape shape, int storedDays) {
            this.shape = shape;
            this.storedDays = storedDays;
        }
    }

    @Option(names = "--cases", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
    List<Case> cases = List.of(Case.values());

    @Option(names = "--rate", description = "Trees a second.")
    long rate = 30_000;

    @Option(names = "--seconds", description = "The length of each run. The default holds one checkpoint.")
    int seconds = 60;

    @Option(names = "--warm-up-seconds", description = "Load before each run.")
    int warmUpSeconds = 20;

    @Option(names = "--java-opts", description = "The server's JAVA_OPTS.")
    String javaOptions = "-Xmx512m";

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final Installation installation = new Installation(scratch.resolve("home"));

    @Override
    public Integer call() throws Exception {
        installation.warmUp();
        Yardstick yardstick = new Yardstick(new BuiltInGenerator(Protocol.NT1));
        print(
                "%13s %9s %11s %9s %11s %8s %8s %9s %8s %8s",
                "case",
                "trees/s",
                "CPU-us/tree",
                "yardstick",
                "disk B/tree",
                "heap MB",
                "peak MB",
                "query ms",
                "ready s",
                "counted");
        boolean exact = true;
        for (Case next : cases) {
            exact &= measure(next, yardstick);
        }
        print("%nHeap is the most that was live in full collections forced over one more minute, which is not timed.");
        print(
                "The query is for one domain's names over all that is stored. Ready is the start after a kill -9 at the end.");
        return exact ? 0 : 1;
    }

    private boolean measure(Case measured, Yardstick yardstick) throws Exception {
        Path data = scratch.resolve(measured.name());
        Path collections = scratch.resolve(measured + ".gc");
        Generator generator = new BuiltInGenerator(Protocol.NT1, measured.shape);

        String domain = measured.shape.domainNames().get(0);
        long began = System.currentTimeMillis();
        long trees;
        Usage used;
        long queryNanos;
        boolean exact;
        try (ServerProcess server = ServerProcess.start(installation, data, javaOptions + " -Xlog:gc:" + collections)) {
            long sent = generator
                    .send(server.port(), rate, warmUpSeconds, Long.MAX_VALUE)
                    .trees();
            server.api().awaitSettled(sent);
            long madeUp = measured.storedDays == 0
                    ? 0
                    : new History(server.api(), domain, began - HOUR, began + HOUR, 100)
                            .send(server.port(), measured.storedDays, began - HOUR);
            server.api().awaitSettled(sent + madeUp);
            Sampler heap = new Sampler(server);
            sent += generator.send(server.port(), rate, seconds, Long.MAX_VALUE).trees();
            heap.stop();

            Usage before = Usage.of(server, data);
            trees = generator.send(server.port(), rate, seconds, Long.MAX_VALUE).trees();
            sent += trees;
            exact = server.api().awaitSettled(sent + madeUp).path("counted").asLong() == sent + madeUp;
            used = Usage.of(server, data).since(before);

            queryNanos = System.nanoTime();
            server.api()
                    .report(
                            "transaction",
                            domain,
                            began - (measured.storedDays * 24L + 1) * HOUR,
                            began + HOUR,
                            "by",
                            "type,name");
            queryNanos = System.nanoTime() - queryNanos;
            exact &= measured.storedDays > 0
                    || transactions(server, measured.shape, began) == sent * ShopTraffic.TRANSACTIONS_PER_TREE;
        }
        long startNanos = System.nanoTime();
        ServerProcess.start(installation, data, javaOptions).close();
        double readySeconds = (double) (System.nanoTime() - startNanos) / 1e9;
        print(
                "%13s %,9.0f %11.2f %9.2f %11.1f %8d %8d %9d %8.1f %8s",
                measured,
                (double) trees / used.wallSeconds(),
                used.cpuSeconds() * 1e6 / (double) trees,
                yardstick.microsPerTree(),
                (double) used.diskBytes() / (double) trees,
                HEAP_AFTER_FULL_COLLECTION
                        .matcher(Files.readString(collections))
                        .results()
                        .mapToLong(found -> Long.parseLong(found.group(1)))
                        .max()
                        .orElseThrow(),
                used.peakResidentBytes() >> 20,
                queryNanos / 1_000_000,
                readySeconds,
                exact ? "all" : "WRONG");
        return exact;
    }

    static long transactions(ServerProcess server, Shape shape, long began) {
        return shape.domainNames().stream()
                .mapToLong(domain -> server.api()
                        .report("transaction", domain, began - HOUR, began + 2 * HOUR)
                        .at("/total/count")
                        .asLong())
                .sum();
    }

    /** Has the server collect its whole heap every few seconds. */
    private static final class Sampler {
        private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

        Sampler(ServerProcess server) {
            ProcessBuilder collect = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "jcmd")
                                    .toString(),
                            Long.toString(server.handle().pid()),
                            "GC.run")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD);
            var unused = timer.scheduleWithFixedDelay(
                    () -> {
                        try {
                            collect.start().onExit().join();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    },
                    0,
                    5,
                    TimeUnit.SECONDS);
        }

        void stop() throws InterruptedException {
            timer.shutdown();
            timer.awaitTermination(1, TimeUnit.MINUTES);
        }
    }
}
