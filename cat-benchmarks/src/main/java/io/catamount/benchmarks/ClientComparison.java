package io.catamount.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs {@link TreeBenchmark} for each library in a JVM of its own, and prints one table. */
@Command(
        name = "bench.sh client",
        showDefaultValues = true,
        description = "Measures what a root with five children costs an application, in each of four libraries.")
public final class ClientComparison implements Callable<Integer> {
    @Option(names = "--libraries", split = ",", description = "Which to measure.")
    List<TracingLibrary> libraries = new ArrayList<>(List.of(TracingLibrary.values()));

    @Option(names = "--rate", description = "Trees a second. Lower it if a library does not deliver them all.")
    int rate = 10_000;

    @Mixin
    TimingOptions timing = new TimingOptions(6, 8);

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ClientComparison())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        Path target = Path.of(System.getProperty("catamount.target"));
        Path scratch = Files.createTempDirectory(target, "run");
        try (CountingSink sink = new CountingSink()) {
            // JMH gives its forks this class path, where CAT's client must find the Netty that it was built for.
            System.setProperty(
                    "java.class.path",
                    target.resolve("netty-all.jar") + File.pathSeparator + System.getProperty("java.class.path"));
            printTable(run(sink, scratch), scratch);
        }
        return 0;
    }

    private Collection<RunResult> run(CountingSink sink, Path scratch) throws RunnerException {
        List<String> javaOptions = new ArrayList<>(sink.javaOptions());
        javaOptions.addAll(List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"));
        javaOptions.addAll(List.of("-DCAT_HOME=" + scratch, "-Dtotals.folder=" + scratch));
        // CAT's threads never end, and JMH would wait half a minute for them.
        javaOptions.add("-Djmh.shutdownTimeout=0");
        return new Runner(timing.runOf(TreeBenchmark.class)
                        .param(
                                "library",
                                libraries.stream().map(TracingLibrary::name).toArray(String[]::new))
                        .param("treesPerSecond", Integer.toString(rate))
                        .jvmArgs(javaOptions.toArray(String[]::new))
                        .build())
                .run();
    }

    private void printTable(Collection<RunResult> results, Path scratch) throws IOException {
        System.out.printf(
                Locale.ROOT,
                "%nJava %s, %d cores; %,d trees a second in bursts of %d. For each tree:%n%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                rate,
                TreeBenchmark.BURST);
        System.out.printf(
                "%-14s %10s %8s %9s %14s %7s %16s%n",
                "library", "caller ns", "+-", "caller B", "background ns", "wire B", "delivered whole");
        for (RunResult result : results) {
            String library = result.getParams().getParam("library");
            RunTotals totals = RunTotals.parse(Files.readString(scratch.resolve(library)));
            Result<?> time = result.getPrimaryResult();
            double trees = (double) totals.trees();
            System.out.printf(
                    Locale.ROOT,
                    "%-14s %,10.0f %,8.0f %,9.0f %,14.0f %,7.1f %15.2f%%%n",
                    library,
                    time.getScore(),
                    time.getScoreError(),
                    (double) totals.callerBytes() / trees,
                    (double) totals.backgroundNanos() / trees,
                    (double) totals.wireBytes() / trees,
                    100 * (double) totals.wholeTrees() / trees);
        }
        System.out.println("\nThe margin is JMH's, at 99.9%. Background is the CPU time of the library's own threads,");
        System.out.println("without the collector's. A row that is not delivered whole is not comparable.");
        System.out.println("The trees are all alike and carry no data, which flatters the formats that compress.");
    }
}
