package io.catamount.consumer.internal.engine;

import io.catamount.common.internal.NamedThreads;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saves a group's generations one after another, while its cursor goes on. Only the cursor's thread may begin or await one. */
final class CheckpointThread {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointThread.class);
    private static final long RETRY_MILLIS = 1_000;

    private final String name;
    private final Checkpointer checkpointer;
    private final CountDownLatch stopping;
    private final ExecutorService executor;
    private CompletableFuture<Boolean> saving = CompletableFuture.completedFuture(true);
    private volatile @Nullable String problem;

    /** Once {@code stopping} is counted down, a store that fails gets one more try. */
    CheckpointThread(String name, Checkpointer checkpointer, CountDownLatch stopping) {
        this.name = name;
        this.checkpointer = checkpointer;
        this.stopping = stopping;
        executor = Executors.newSingleThreadExecutor(new NamedThreads("checkpoint-" + name));
    }

    /** The last one must have been awaited. The result completes however this one ends. */
    CompletableFuture<?> begin(TaskGroup.Generation generation, Runnable onSaved) {
        saving = CompletableFuture.supplyAsync(() -> saveUntilDone(generation, onSaved), executor);
        return saving;
    }

    boolean isIdle() {
        return saving.isDone();
    }

    /** False if it was told to stop before the store would take the changes. It throws what the checkpoint threw. */
    boolean await() throws InterruptedException {
        try {
            return saving.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }

    /** Why it is waiting for the store, if it is. */
    @Nullable
    String problem() {
        return problem;
    }

    boolean hangs() {
        return checkpointer.hangs();
    }

    void abandon() {
        executor.shutdownNow();
    }

    private boolean saveUntilDone(TaskGroup.Generation generation, Runnable onSaved) {
        try {
            boolean lastTry = false;
            while (!trySave(generation)) {
                if (lastTry) {
                    return false;
                }
                lastTry = stopping.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
            onSaved.run();
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean trySave(TaskGroup.Generation generation) throws InterruptedException {
        try {
            checkpointer.save(generation);
            problem = null;
            return true;
        } catch (FencedException e) {
            problem = null;
            throw e;
        } catch (StoreException e) {
            if (problem == null) {
                LOG.error("The {} analyzer cannot save its report, and will keep trying: {}", name, e.getMessage());
            }
            problem = "cannot save its report: " + e.getMessage();
            return false;
        }
    }
}
