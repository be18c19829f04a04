package io.catamount.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * Times a root with five children. {@link ClientComparison} runs it.
 *
 * <p>An unpaced loop outruns every library's sender, and so measures how quickly it discards. Trees therefore come in
 * timed bursts, with pauses between them that are not timed.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields, or calls what does.
public class TreeBenchmark {
    static final int BURST = 200;

    /** Longer than any of the libraries holds a tree after a flush. */
    private static final long QUIET_MILLIS = 700;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Param
    public TracingLibrary library;

    @Param("10000")
    public int treesPerSecond;

    private TracingClient client;
    private RunTotals atStart;
    private boolean measuring;
    private long nextBurstNanos;
    private long allocatedBeforeBurst;
    private long trees;
    private long callerBytes;

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void burst() {
        for (int i = 0; i < BURST; i++) {
            client.recordTree();
        }
    }

    @Setup(Level.Trial)
    public void start() {
        client = library.start();
        nextBurstNanos = System.nanoTime();
    }

    @Setup(Level.Iteration)
    public void leaveWarmUpBehind(IterationParams iteration) throws IOException, InterruptedException {
        if (iteration.getType() == IterationType.MEASUREMENT && !measuring) {
            measuring = true;
            atStart = drain();
        }
    }

    @Setup(Level.Invocation)
    public void awaitNextBurst() {
        long now = System.nanoTime();
        for (; now - nextBurstNanos < 0; now = System.nanoTime()) {
            LockSupport.parkNanos(nextBurstNanos - now);
        }
        nextBurstNanos = now + TimeUnit.SECONDS.toNanos(BURST) / treesPerSecond;
        allocatedBeforeBurst = THREADS.getCurrentThreadAllocatedBytes();
    }

    @TearDown(Level.Invocation)
    public void countBurst() {
        callerBytes += THREADS.getCurrentThreadAllocatedBytes() - allocatedBeforeBurst;
        trees += BURST;
    }

    @TearDown(Level.Trial)
    public void finish() throws IOException, InterruptedException {
        RunTotals measured = drain().since(atStart);
        Files.writeString(Path.of(System.getProperty("totals.folder"), library.name()), measured.format());
        client.close();
    }

    /** Returns once trees have stopped arriving at the sink. */
    private RunTotals drain() throws IOException, InterruptedException {
        client.flush();
        RunTotals earlier;
        RunTotals sink = askSink();
        do {
            earlier = sink;
            Thread.sleep(QUIET_MILLIS);
            sink = askSink();
        } while (sink.wholeTrees() != earlier.wholeTrees());
        return new RunTotals(trees, callerBytes, backgroundNanos(), sink.wholeTrees(), sink.wireBytes());
    }

    private static RunTotals askSink() throws IOException {
        URI uri = URI.create(CountingSink.url(Integer.getInteger("sink.http"), CountingSink.TOTALS_PATH));
        try (InputStream reply = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return RunTotals.parse(new String(reply.readAllBytes(), UTF_8));
        }
    }

    /** The CPU time of the Java threads that are not JMH's. The compiler's and collector's are not among them. */
    private static long backgroundNanos() {
        long nanos = 0;
        for (ThreadInfo thread : THREADS.getThreadInfo(THREADS.getAllThreadIds())) {
            if (thread != null && !thread.getThreadName().matches("main|.*jmh-worker.*")) {
                nanos += Math.max(0, THREADS.getThreadCpuTime(thread.getThreadId()));
            }
        }
        return nanos;
    }
}
