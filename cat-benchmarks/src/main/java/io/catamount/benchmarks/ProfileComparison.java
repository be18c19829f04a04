package io.catamount.benchmarks;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.Blackhole;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * Measures what stack sampling takes from a service that keeps every core busy. The same threads record with two clients in turn,
 * one that samples and one that does not, so that the machine's drift falls on both alike.
 */
@Command(
        name = "bench.sh profiles",
        showDefaultValues = true,
        description = "Measures a busy service's throughput with the stack sampler on and off.")
public final class ProfileComparison implements Callable<Integer> {
    private static final int WORKERS = 8;
    private static final int DEPTH = 100;
    private static final long TURN_MILLIS = 500;

    @Mixin
    TimingOptions timing = new TimingOptions(100, 15);

    private final LongAdder requests = new LongAdder();
    private final List<Thread> slowThreads = new ArrayList<>();
    private volatile @Nullable Catamount current;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ProfileComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (CountingSink sink = new CountingSink();
                Catamount on = client(sink, true);
                Catamount off = client(sink, false)) {
            current = on;
            IntStream.range(0, WORKERS).forEach(i -> repeat("/busy", cat -> work()));
            compare(on, off, timing.warmUpSeconds);
            System.out.printf(
                    "%-14s %18s %16s %8s %22s%n",
                    "slow threads", "requests a second", "lost by sampling", "+-", "sampler, of one core");
            for (int slow : new int[] {0, 500}) {
                IntStream.range(0, slow).forEach(i -> slowThreads.add(repeat("/slow", this::waitOutTheTurn)));
                System.out.printf("%-14d %s%n", slow, compare(on, off, timing.seconds));
            }
            System.out.println("\nThe margin is two standard errors of the pairs of turns.");
        }
        return 0;
    }

    private static Catamount client(CountingSink sink, boolean profile) {
        return Catamount.builder()
                .domain("bench")
                .servers(sink.v1Address())
                .profile(profile)
                .start();
    }

    private Thread repeat(String name, Consumer<Catamount> body) {
        Thread thread = new Thread(() -> {
            for (Catamount cat; (cat = current) != null; ) {
                try (Transaction unused = cat.transaction("URL", name)) {
                    descend(DEPTH, cat, body);
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void descend(int frames, Catamount cat, Consumer<Catamount> body) {
        if (frames == 0) {
            body.accept(cat);
        } else {
            descend(frames - 1, cat, body);
        }
    }

    /** About 200 µs. */
    private void work() {
        Blackhole.consumeCPU(100_000);
        requests.increment();
    }

    @SuppressWarnings("ReferenceEquality") // Which of the two it is.
    private void waitOutTheTurn(Catamount cat) {
        while (current == cat) {
            LockSupport.park();
        }
    }

    private String compare(Catamount on, Catamount off, int seconds) throws InterruptedException {
        double[] lost = new double[(int) (seconds * 1_000L / TURN_MILLIS / 2)];
        double rate = 0;
        long samplerNanos = samplerNanos();
        for (int pair = 0; pair < lost.length; pair++) {
            double with = rateWith(on);
            double without = rateWith(off);
            lost[pair] = 100 * (1 - with / without);
            rate += without / lost.length;
        }
        double mean = DoubleStream.of(lost).average().orElse(0);
        double error = Math.sqrt(DoubleStream.of(lost)
                        .map(one -> (one - mean) * (one - mean))
                        .sum())
                / lost.length;
        return String.format(
                Locale.ROOT,
                "%,18.0f %15.2f%% %7.2f%% %21.2f%%",
                rate,
                mean,
                2 * error,
                100 * (double) (samplerNanos() - samplerNanos) / ((double) lost.length * TURN_MILLIS * 1e6));
    }

    private double rateWith(Catamount cat) throws InterruptedException {
        current = cat;
        slowThreads.forEach(LockSupport::unpark);
        long start = System.nanoTime();
        long before = requests.sum();
        Thread.sleep(TURN_MILLIS);
        return 1e9 * (double) (requests.sum() - before) / (double) (System.nanoTime() - start);
    }

    private static long samplerNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("sampler"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }
}
