package io.catamount.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@link NodeBenchmark} on one thread and on two, and prints one table. */
@Command(
        name = "bench.sh nodes",
        showDefaultValues = true,
        description = "Measures what recording a call on a statistic node costs, here and in Sentinel.")
public final class NodeComparison implements Callable<Integer> {
    @Mixin
    TimingOptions timing = new TimingOptions(5, 5);

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new NodeComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws RunnerException {
        List<String> rows = new ArrayList<>();
        for (int threads = 1; threads <= 2; threads++) {
            List<RunResult> results =
                    new ArrayList<>(new Runner(options(threads).build()).run());
            double sentinel = results.stream()
                    .map(RunResult::getPrimaryResult)
                    .filter(time -> time.getLabel().equals("sentinel"))
                    .findAny()
                    .orElseThrow()
                    .getScore();
            for (RunResult result : results) {
                Result<?> time = result.getPrimaryResult();
                rows.add(String.format(
                        Locale.ROOT,
                        "%-24s %7d %9.1f %7.1f %12.2f",
                        time.getLabel(),
                        threads,
                        time.getScore(),
                        time.getScoreError(),
                        time.getScore() / sentinel));
            }
        }
        System.out.printf(
                "%nJava %s, %d cores. For each call:%n%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors());
        System.out.printf("%-24s %7s %9s %7s %12s%n", "node", "threads", "ns", "+-", "of Sentinel");
        rows.forEach(System.out::println);
        System.out.println("\nThe margin is JMH's, at 99.9%.");
        return 0;
    }

    private ChainedOptionsBuilder options(int threads) {
        return timing.runOf(NodeBenchmark.class)
                .threads(threads)
                .jvmArgs("-Xms512m", "-Xmx512m", "-Dcsp.sentinel.log.dir=" + System.getProperty("catamount.target"));
    }
}
