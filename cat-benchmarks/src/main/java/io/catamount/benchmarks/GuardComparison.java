package io.catamount.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@link GuardBenchmark} and {@link SaturationResult} for both libraries, and prints two tables. */
@Command(
        name = "bench.sh limits",
        showDefaultValues = true,
        description = "Measures what a guarded call costs, and what a limit admits, here and in Sentinel.")
public final class GuardComparison implements Callable<Integer> {
    @Mixin
    TimingOptions timing = new TimingOptions(8, 7);

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new GuardComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, RunnerException, InterruptedException {
        try (CountingSink sink = new CountingSink()) {
            List<String> options = new ArrayList<>(sink.javaOptions());
            options.add("-Dcsp.sentinel.log.dir=" + System.getProperty("catamount.target"));
            options.stream()
                    .map(option -> option.substring(2).split("=", 2))
                    .forEach(pair -> System.setProperty(pair[0], pair[1]));
            options.addAll(List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-Djmh.shutdownTimeout=0"));
            printCosts(new Runner(timing.runOf(GuardBenchmark.class)
                            .jvmArgs(options.toArray(String[]::new))
                            .build())
                    .run());

            System.out.printf("%nAdmitted by a limit of %d a second, from 32 threads:%n%n", SaturationResult.LIMIT);
            System.out.printf(
                    "%-10s %19s %25s %5s%n", "library", "most in any second", "fewest in a whole second", "most");
            GuardedResource.Ours ours = GuardedResource.Ours.limitedTo(SaturationResult.LIMIT);
            print("Catamount", SaturationResult.of(ours, timing.seconds));
            ours.cat().close();
            print(
                    "Sentinel",
                    SaturationResult.of(GuardedResource.Sentinel.limitedTo(SaturationResult.LIMIT), timing.seconds));
        }
        return 0;
    }

    private static void printCosts(Collection<RunResult> results) {
        System.out.printf("%n%-10s %12s %9s %9s %7s%n", "library", "in a request", "pause, ms", "ns a call", "+-");
        for (RunResult result : results) {
            System.out.printf(
                    Locale.ROOT,
                    "%-10s %12s %9s %9.1f %7.1f%n",
                    result.getParams().getParam("library"),
                    result.getParams().getParam("inARequest"),
                    result.getParams().getParam("pauseMillis"),
                    result.getPrimaryResult().getScore(),
                    result.getPrimaryResult().getScoreError());
        }
    }

    private static void print(String library, SaturationResult found) {
        System.out.printf(
                "%-10s %19d %25d %5d%n",
                library, found.mostInAnySecond(), found.fewestInAWholeSecond(), found.mostInAWholeSecond());
    }
}
