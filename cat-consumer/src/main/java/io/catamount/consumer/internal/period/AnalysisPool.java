package io.catamount.consumer.internal.period;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The threads on which all tasks run. A thread that an analyzer has kept for too long is replaced, so
 * that one stuck analyzer cannot starve the rest. Safe for any thread.
 */
public final class AnalysisPool implements AutoCloseable {
    static final Duration STALL = Duration.ofSeconds(5);

    private static final int MAX_EXTRA_THREADS = 64;

    private final int size;
    private final Clock clock;
    private final ThreadPoolExecutor executor;
    private final Map<Thread, Long> busySinceNanos = new ConcurrentHashMap<>();

    public AnalysisPool(int size, Clock clock) {
        this.size = size;
        this.clock = clock;
        this.executor = new ThreadPoolExecutor(
                size,
                size + MAX_EXTRA_THREADS,
                1,
                TimeUnit.MINUTES,
                // A task is queued at most once, so the tasks bound this queue.
                new LinkedBlockingQueue<>(),
                new NamedThreads("analysis"),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    void execute(Runnable work) {
        executor.execute(() -> {
            busySinceNanos.put(Thread.currentThread(), clock.nanos());
            try {
                work.run();
            } finally {
                busySinceNanos.remove(Thread.currentThread());
            }
        });
    }

    public void replaceStalledThreads() {
        long now = clock.nanos();
        long stalled = busySinceNanos.values().stream()
                .filter(since -> now - since > STALL.toNanos())
                .count();
        executor.setCorePoolSize(size + (int) Math.min(stalled, MAX_EXTRA_THREADS));
    }

    /** Stops without waiting for a thread that is stuck. */
    void abandon() {
        executor.shutdownNow();
    }

    @Override
    public void close() throws InterruptedException, TimeoutException {
        executor.shutdownNow();
        if (!executor.awaitTermination(STALL.toSeconds(), TimeUnit.SECONDS)) {
            throw new TimeoutException("abandoned the stuck threads " + busySinceNanos.keySet());
        }
    }
}
