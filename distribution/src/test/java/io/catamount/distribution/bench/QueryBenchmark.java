package io.catamount.distribution.bench;

import static io.catamount.distribution.bench.Benchmark.print;

import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.Api;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times queries to the packaged server while it takes load. It fails if an answer is wrong, and never for a speed. */
@Command(
        name = "queries",
        showDefaultValues = true,
        description = "Measures how long the packaged server takes to answer.")
final class QueryBenchmark implements Callable<Integer>, ReportQuestions.LiveRequests {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final int DOMAINS = ShopTraffic.DOMAINS.size();

    /** Longer than the pause between two rounds of compaction. */
    private static final Duration QUIET = Duration.ofSeconds(7);

    private static final double QUIET_SHARE_OF_A_CORE = 0.1;
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    @Option(names = "--trees", description = "Standard trees to store first; at least 10,000.")
    long trees = 10_000_000;

    @Option(names = "--days", description = "Days of history to make up for one domain.")
    int days = 30;

    @Option(names = "--rate", description = "Trees a second while the queries run. The history is of the same rate.")
    long rate = 30_000;

    @Option(names = "--samples", description = "How often each query is repeated.")
    int samples = 100;

    @Option(
            names = "--restarts",
            description = "For each zone. Only a restart empties the cache, so each gives one first-time sample.")
    int restarts = 5;

    @Option(names = "--java-opts", description = "The server's JAVA_OPTS.")
    String javaOptions = "-Xmx512m";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final ShopTraffic traffic = new ShopTraffic(1);
    private final Timings timings = new Timings();
    private volatile ServerProcess server;
    private Load load;
    private long treesSettled;
    private long requestsSettled;

    @Override
    public Integer call() throws Exception {
        if (trees < 10_000 || days < 1 || days > 80 || rate < 1 || samples < 1) {
            print("--trees must be at least 10,000, --days 1 to 80, and --rate and --samples at least 1.");
            return 2;
        }
        print(
                "Java %s, %d cores, server with %s",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), javaOptions);
        start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> server.close()));
        try {
            measure();
        } finally {
            server.close();
        }
        timings.print();
        print("%nAll with %,d trees a second coming in. By name is the 50 URLs, and every name is all 125.", rate);
        print("A first-time query is the first of its kind since a restart; the files may be in the system's cache.");
        return timings.complaints().isEmpty() ? 0 : 1;
    }

    private void measure() throws IOException, InterruptedException {
        long from = System.currentTimeMillis() / MINUTE * MINUTE;
        load = Load.start(server.port(), traffic, Load.UNLIMITED, trees);
        load.done().join();
        stopLoad();
        long to = System.currentTimeMillis();
        print("Stored %,d trees", trees);

        History history = new History(server.api(), ReportQuestions.DOMAIN, from, to, (double) rate / DOMAINS);
        treesSettled += history.send(server.port(), days, from);
        awaitQuiet();
        print(
                "Made up and compacted %d days of history in %d s: %s",
                days, (System.currentTimeMillis() - to) / 1_000, history);
        print("On disk: %s", server.api().state().path("disk"));

        ReportQuestions reports = new ReportQuestions(history, this, from, days);
        TraceQuestions traces = new TraceQuestions(trees, from, to);
        for (int restart = 0; restart < restarts * ReportQuestions.ZONES.size(); restart++) {
            server.handle().destroy();
            server.handle().onExit().join();
            start();
            startLoad(reports);
            reports.askHours(server.api(), timings, "first time");
            reports.askMonths(
                    server.api(),
                    timings,
                    ReportQuestions.ZONES.get(restart % ReportQuestions.ZONES.size()),
                    "first time");
            stopLoad();
        }

        startLoad(reports);
        long startNanos = System.nanoTime();
        long sentAtStart = load.sent();
        Timings rehearsal = new Timings();
        for (int sample = -3; sample < samples; sample++) {
            askEverything(reports, traces, sample < 0 ? rehearsal : timings);
        }
        print(
                "The load kept up %,.0f trees a second",
                (double) (load.sent() - sentAtStart) * 1e9 / (double) (System.nanoTime() - startNanos));
        stopLoad();

        // With nothing coming in, every count must be exact.
        Timings atRest = new Timings();
        askEverything(reports, traces, atRest);
        atRest.complaints().forEach((label, complaint) -> timings.check(label + " (at rest)", false, () -> complaint));
    }

    private void askEverything(ReportQuestions reports, TraceQuestions traces, Timings into) {
        Api api = server.api();
        reports.askHours(api, into, "repeated");
        ReportQuestions.ZONES.forEach(zone -> reports.askMonths(api, into, zone, "repeated"));
        traces.lookUp(api, into);
        traces.search(api, into);
    }

    private void start() throws IOException {
        server = ServerProcess.start(new Installation(scratch.resolve("home")), scratch.resolve("data"), javaOptions);
    }

    private void startLoad(ReportQuestions reports) throws InterruptedException {
        load = Load.start(server.port(), traffic, rate, Long.MAX_VALUE);
        reports.warmUp(server.api());
        // Until the compiler has caught up with the load, as it long has in a server that is in use.
        TimeUnit.SECONDS.sleep(5);
    }

    private void stopLoad() {
        long sent = load.stop().join();
        load = null;
        treesSettled += sent;
        requestsSettled += ofFirstDomain(sent);
        long counted = server.api().awaitSettled(treesSettled).path("counted").asLong();
        timings.check("the books", counted == treesSettled, () -> counted + " trees counted of " + treesSettled);
    }

    /** Nothing tells when compaction is done, except that the server falls idle. */
    private void awaitQuiet() throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        double share = 1;
        while (share > QUIET_SHARE_OF_A_CORE
                || server.api().state().at("/trees/pending").asLong() > 0) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("the server is still busy after " + PATIENCE);
            }
            Duration before = cpu();
            TimeUnit.MILLISECONDS.sleep(QUIET.toMillis());
            share = (double) cpu().minus(before).toMillis() / (double) QUIET.toMillis();
        }
    }

    private Duration cpu() {
        return server.handle().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public long least() {
        return requestsSettled;
    }

    @Override
    public long most() {
        return requestsSettled + (load == null ? 0 : ofFirstDomain(load.sent()));
    }

    /** A load goes round the domains, starting with the first. */
    private static long ofFirstDomain(long sent) {
        return (sent + DOMAINS - 1) / DOMAINS;
    }
}
