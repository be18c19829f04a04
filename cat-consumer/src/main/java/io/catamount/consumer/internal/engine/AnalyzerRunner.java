package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.catamount.common.internal.NamedThreads;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.store.FencedException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that moves one cursor along the log, hands the blocks to its group's tasks, and begins their checkpoints.
 *
 * <p>Recovery is this same loop, begun at the last checkpoint's position. Counting goes on while a checkpoint is being saved, and
 * waits for it only when the next can be put off no longer.
 */
final class AnalyzerRunner {
    private static final Logger LOG = LoggerFactory.getLogger(AnalyzerRunner.class);
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final long RETRY_MILLIS = 1_000;

    /** Only a plug-in has threads of its own. */
    final @Nullable PluginThreads pluginThreads;

    private final String name;
    private final MessageLog log;
    private final LogCursor cursor;
    private final TaskGroup group;
    private final CheckpointThread checkpoints;
    private final Thread thread;
    private final AtomicReference<@Nullable CompletableFuture<Void>> wantedCheckpoint = new AtomicReference<>();
    private final CountDownLatch stopping = new CountDownLatch(1);

    /** Where the last checkpoint ends, though it may not be saved yet. */
    private LogPosition checkpointed;

    private volatile LogPosition savedPosition;
    private volatile long drainDeadlineNanos;
    private volatile @Nullable String problem;
    private volatile boolean fenced;

    AnalyzerRunner(@Nullable PluginThreads pluginThreads, MessageLog log, TaskGroup group, Checkpointer checkpointer) {
        this.pluginThreads = pluginThreads;
        this.log = log;
        this.group = group;
        name = group.name();
        checkpoints = new CheckpointThread(name, checkpointer, stopping);
        checkpointed = group.position();
        savedPosition = checkpointed;
        cursor = log.openCursor(savedPosition);
        thread = new NamedThreads("cursor-" + name).newThread(this::run);
    }

    void start() {
        group.onFull(cursor::wake);
        thread.start();
    }

    boolean isPlugin() {
        return pluginThreads != null;
    }

    /** Whether it is a plug-in that has failed, or has not counted all these trees. Nothing then waits for it. */
    boolean isDetached(long dueTrees) {
        return isPlugin() && (problem() != null || group.analyzedTrees() < dueTrees);
    }

    /** Whether it waits for a store or a log that fails or hangs, or has stopped. Holding intake back would not help. */
    boolean isStalled() {
        return problem() != null || checkpoints.hangs();
    }

    boolean isWaitingForStore() {
        return checkpoints.problem() != null;
    }

    /** Lets the log remove what this analyzer has not saved, should the disk cap ask for that. */
    void releaseLog() {
        cursor.release(log.end());
    }

    LogPosition savedPosition() {
        return savedPosition;
    }

    boolean isFenced() {
        return fenced;
    }

    TaskGroup group() {
        return group;
    }

    @Nullable
    String problem() {
        Throwable failure = group.failure();
        String own = problem;
        return failure != null ? "has stopped: " + failure : own != null ? own : checkpoints.problem();
    }

    /** Says why only a restart will make it count again, if that is so. */
    Optional<String> stopped() {
        return Optional.ofNullable(group.failure()).map(cause -> "The " + name + " analyzer " + problem());
    }

    /** Completes once all that the analyzer has been given so far is in the store. */
    CompletableFuture<Void> checkpoint() {
        CompletableFuture<Void> wanted =
                wantedCheckpoint.updateAndGet(known -> known == null ? new CompletableFuture<>() : known);
        cursor.wake();
        return requireNonNull(wanted);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is retried, and shown in the state.
    void checkpointSoon() {
        checkpoint();
    }

    /** Asks it to read on to the end of the log, or until the deadline, and then to checkpoint and end. */
    void stop(long deadlineNanos) {
        drainDeadlineNanos = deadlineNanos;
        stopping.countDown();
        cursor.wake();
    }

    /** Returns what kept it from saving, if anything did. The log still has what it did not save. */
    Optional<String> awaitStop(long deadlineNanos) throws InterruptedException {
        if (group.failure() == null) {
            TimeUnit.NANOSECONDS.timedJoin(thread, Math.max(1, deadlineNanos - System.nanoTime()));
        }
        if (thread.isAlive()) {
            problem = "did not finish in time";
            thread.interrupt();
        }
        checkpoints.abandon();
        cursor.close();
        if (pluginThreads != null) {
            pluginThreads.abandon();
        }
        return Optional.ofNullable(problem()).map(why -> "the " + name + " analyzer " + why);
    }

    private void run() {
        try {
            boolean going = true;
            while (going) {
                going = step();
            }
            if (problem == null && checkpoints.await()) {
                beginCheckpoint();
                boolean unused = checkpoints.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (FencedException e) {
            fenced = true;
            problem = "has stopped: " + e.getMessage();
            LOG.warn("The {} analyzer {}. Whoever claims it next counts again from its checkpoint.", name, problem);
        } catch (RuntimeException | Error e) {
            group.fail(e);
        }
    }

    private boolean step() throws InterruptedException {
        boolean draining = stopping.getCount() == 0;
        boolean advanced;
        try {
            advanced = advance(draining ? Duration.ZERO : IDLE);
        } catch (IOException e) {
            if (problem == null) {
                LOG.error("The {} analyzer cannot read the log, and will keep trying: {}", name, e.getMessage());
            }
            problem = "cannot read the log: " + e.getMessage();
            boolean unused = stopping.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
            return !draining;
        }
        boolean overdue = group.isFull() || group.position().trees() - checkpointed.trees() >= log.longestReplayTrees();
        if (overdue || group.isCrowded() || checkpoints.isIdle()) {
            if (!checkpoints.await()) {
                return false;
            }
            if (overdue || wantedCheckpoint.get() != null) {
                beginCheckpoint();
            }
        }
        return !draining || (advanced && System.nanoTime() - drainDeadlineNanos < 0);
    }

    /** Hands out the next entry, if one comes. It is a method of its own so that no block is held while a checkpoint is awaited. */
    private boolean advance(Duration wait) throws IOException, InterruptedException {
        LogEntry entry = cursor.poll(wait);
        problem = null;
        if (entry != null) {
            group.dispatch(entry);
        }
        return entry != null;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The cursor's thread wakes, and then takes up how it ended.
    private void beginCheckpoint() throws InterruptedException {
        group.awaitIdle();
        CompletableFuture<Void> wanted =
                requireNonNullElseGet(wantedCheckpoint.getAndSet(null), CompletableFuture::new);
        LogPosition position = group.position();
        if (position.equals(checkpointed)) {
            wanted.complete(null);
            return;
        }
        checkpointed = position;
        checkpoints
                .begin(group.endGeneration(), () -> {
                    savedPosition = position;
                    if (!isPlugin()) {
                        cursor.release(position);
                    }
                    wanted.complete(null);
                })
                .whenComplete((saved, failure) -> cursor.wake());
    }
}
