package io.catamount.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Times a call that its limit lets in. As in {@link TreeBenchmark}, calls come in bursts, so that the client sends them all. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields, or calls what does.
public class GuardBenchmark {
    private static final int BURST = 500;

    private static final int NEVER_REACHED = 1_000_000_000;

    @Param({"Catamount", "Sentinel"})
    public String library;

    /** Otherwise each call begins a trace, or a context, of its own. */
    @Param({"true", "false"})
    public boolean inARequest;

    /** Without a pause the client's sender falls behind, and most calls are only aggregated. */
    @Param({"10", "0"})
    public int pauseMillis;

    private GuardedResource guard;
    private AutoCloseable request = () -> {};

    @Setup(Level.Trial)
    public void start() {
        guard = library.equals("Sentinel")
                ? GuardedResource.Sentinel.limitedTo(NEVER_REACHED)
                : GuardedResource.Ours.limitedTo(NEVER_REACHED);
    }

    @Setup(Level.Invocation)
    public void awaitNextBurst() throws Exception {
        request.close();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
        if (inARequest) {
            request = guard.request();
        }
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void burst() {
        for (int i = 0; i < BURST; i++) {
            if (!guard.call()) {
                throw new IllegalStateException("a call was refused");
            }
        }
    }
}
