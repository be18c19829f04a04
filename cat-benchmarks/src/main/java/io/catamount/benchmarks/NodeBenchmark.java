package io.catamount.benchmarks;

import io.catamount.analyzers.node.StatisticNode;
import io.catamount.common.time.Clock;
import io.catamount.common.window.TickingClock;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Records one call, its admission and its completion, on a node that all threads share. Under load Sentinel takes the
 * time from a thread that ticks every millisecond, so ours is measured both that way and asking the system each time.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class NodeBenchmark {
    @State(Scope.Benchmark)
    public static class Ours {
        final StatisticNode node = new StatisticNode(TickingClock.start(Clock.SYSTEM));
    }

    @State(Scope.Benchmark)
    public static class OursOnSystemClock {
        final StatisticNode node = new StatisticNode(Clock.SYSTEM);
    }

    @State(Scope.Benchmark)
    public static class Theirs {
        final com.alibaba.csp.sentinel.node.StatisticNode node = new com.alibaba.csp.sentinel.node.StatisticNode();
    }

    @State(Scope.Thread)
    public static class Durations {
        private int calls;

        long nextMillis() {
            return 1L + (calls++ & 63);
        }
    }

    @Benchmark
    public void catamount(Ours shared, Durations durations) {
        shared.node.addPassRequest(1);
        shared.node.addRtAndSuccess(durations.nextMillis(), 1);
    }

    @Benchmark
    public void catamountOnSystemClock(OursOnSystemClock shared, Durations durations) {
        shared.node.addPassRequest(1);
        shared.node.addRtAndSuccess(durations.nextMillis(), 1);
    }

    @Benchmark
    public void sentinel(Theirs shared, Durations durations) {
        shared.node.addPassRequest(1);
        shared.node.addRtAndSuccess(durations.nextMillis(), 1);
    }
}
