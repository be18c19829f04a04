package io.catamount.consumer.internal.period;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** The threads on which one plug-in's code runs, so that if it hangs it keeps none that others need. Safe for any thread. */
public final class PluginThreads {
    /** Fewer than the server has query threads, so that a plug-in that hangs never holds them all. */
    private static final int MAX_QUERIES = 2;

    /** Long enough for a query to give up on a stuck task and answer without it. */
    private static final Duration PATIENCE = AnalysisPool.STALL.multipliedBy(2);

    public final AnalysisPool tasks;

    private final String name;
    private final ExecutorService readers;
    private final Semaphore queries = new Semaphore(MAX_QUERIES);
    private final Semaphore compaction = new Semaphore(1);

    /** Set when a query waited for its turn in vain. Until one ends, no other waits. */
    private volatile boolean jammed;

    public PluginThreads(String name, int taskCount, Clock clock) {
        this.name = name;
        tasks = new AnalysisPool(Math.min(taskCount, Runtime.getRuntime().availableProcessors()), clock);
        readers = Executors.newCachedThreadPool(new NamedThreads("plugin-" + name));
    }

    /** Throws what the query threw, or {@link StoreException} if it takes too long. */
    public <T> T ask(Supplier<T> query) {
        try {
            if (!queries.tryAcquire(jammed ? 0 : 1, TimeUnit.SECONDS)) {
                jammed = true;
                throw new StoreException("the " + name + " plug-in is still busy with earlier queries", null);
            }
            Future<T> answer = readers.submit(() -> {
                try {
                    return query.get();
                } finally {
                    jammed = false;
                    queries.release();
                }
            });
            return answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException("the " + name + " plug-in threw " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new StoreException("the " + name + " plug-in gave no answer in " + PATIENCE.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
    }

    /** Starts the work, unless the last is still going. */
    public void inBackground(Runnable work) {
        if (compaction.tryAcquire()) {
            readers.execute(() -> {
                try {
                    work.run();
                } finally {
                    compaction.release();
                }
            });
        }
    }

    /** Waits for nothing. */
    public void abandon() {
        tasks.abandon();
        readers.shutdownNow();
    }
}
