package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.query.LocalReport;
import io.catamount.consumer.internal.table.PartCompactor;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that moves one analyzer's cursor along the log, hands the blocks to its tasks, and checkpoints it.
 *
 * <p>Recovery is this same loop, begun at the last checkpoint's position. If the analyzer or the store is slow, only this
 * cursor waits.
 */
final class AnalyzerRunner<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(AnalyzerRunner.class);
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final long RETRY_MILLIS = 1_000;

    private final String name;
    private final @Nullable PluginThreads pluginThreads;
    private final MessageLog log;
    private final LogCursor cursor;
    private final TaskGroup<C> group;
    private final Checkpointer<C> checkpointer;
    private final StoredReport<C> stored;
    private final PartCompactor<C> compactor;
    private final LocalReport<C> report;
    private final LogThrottle logThrottle;
    private final Thread thread;
    private final AtomicReference<@Nullable CompletableFuture<Void>> wantedCheckpoint = new AtomicReference<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile LogPosition savedPosition;
    private volatile long drainDeadlineNanos;
    private volatile @Nullable String problem;
    private volatile boolean waitingForStore;
    private volatile boolean fenced;

    /** Only a plug-in has threads of its own. */
    AnalyzerRunner(
            String name,
            @Nullable PluginThreads pluginThreads,
            MessageLog log,
            TaskGroup<C> group,
            Checkpointer<C> checkpointer,
            StoredReport<C> stored,
            LocalReport<C> report,
            Clock clock) {
        this.name = name;
        this.pluginThreads = pluginThreads;
        this.log = log;
        this.group = group;
        this.checkpointer = checkpointer;
        this.stored = stored;
        compactor = new PartCompactor<>(stored);
        this.report = report;
        savedPosition = group.position();
        cursor = log.openCursor(savedPosition);
        logThrottle = new LogThrottle(clock);
        thread = new NamedThreads("cursor-" + name).newThread(this::run);
    }

    void start() {
        group.onFull(this::checkpointSoon);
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
        return problem() != null || checkpointer.hangs();
    }

    void narrowReport(boolean narrow) {
        stored.setNarrow(narrow);
    }

    /** Runs a query of its report. For a plug-in's it waits only so long. */
    <T> T ask(Supplier<T> query) {
        return pluginThreads == null ? query.get() : pluginThreads.ask(query);
    }

    /** Merges the stored parts of these domains. For a plug-in it only starts the work. */
    void compact(Predicate<String> domains, long settledMillis, BooleanSupplier abort) {
        Runnable work = () -> compactor.run(domains, settledMillis, abort);
        if (pluginThreads == null) {
            work.run();
        } else {
            pluginThreads.inBackground(() -> guarded(work));
        }
    }

    /** Runs work that calls into the analyzer's cells. If a plug-in's code throws, that goes no further. */
    void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            if (!isPlugin()) {
                throw e;
            }
            if (logThrottle.allows()) {
                LOG.error("The {} plug-in could not read or merge its stored report", name, e);
            }
        }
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

    LocalReport<C> report() {
        return report;
    }

    TaskGroup<C> group() {
        return group;
    }

    EngineState.Analyzer state(long acceptedTrees, IntakeHistory intake) {
        return new EngineState.Analyzer(
                name,
                isPlugin(),
                Math.max(0, acceptedTrees - group.analyzedTrees()),
                intake.lagSeconds(group.analyzedTrees()),
                group.gaps().treesSetAside(),
                problem(),
                waitingForStore);
    }

    private @Nullable String problem() {
        Throwable failure = group.failure();
        return failure == null ? problem : "has stopped: " + failure;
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
            if (problem == null) {
                saveUntilDone();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (FencedException e) {
            fenced = true;
            waitingForStore = false;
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
            return retryLater("cannot read the log", e);
        }
        boolean due = wantedCheckpoint.get() != null
                || group.position().trees() - savedPosition.trees() >= log.longestReplayTrees();
        if (due && !saveUntilDone()) {
            return false;
        }
        return !draining || (advanced && System.nanoTime() - drainDeadlineNanos < 0);
    }

    /** Hands out the next entry, if one comes. It is a method of its own so that no block is held during a checkpoint. */
    private boolean advance(Duration wait) throws IOException, InterruptedException {
        LogEntry entry = cursor.poll(wait);
        problem = null;
        if (entry != null) {
            group.dispatch(entry);
        }
        return entry != null;
    }

    /** False if it was told to stop before the store would take the changes. */
    private boolean saveUntilDone() throws InterruptedException {
        group.awaitIdle();
        CompletableFuture<Void> wanted = wantedCheckpoint.getAndSet(null);
        while (!group.position().equals(savedPosition)) {
            try {
                checkpointer.save();
                savedPosition = group.position();
                if (!isPlugin()) {
                    cursor.release(savedPosition);
                }
                problem = null;
                waitingForStore = false;
            } catch (FencedException e) {
                throw e;
            } catch (StoreException e) {
                waitingForStore = true;
                if (!retryLater("cannot save its report", e)) {
                    return false;
                }
            }
        }
        if (wanted != null) {
            wanted.complete(null);
        }
        return true;
    }

    private boolean retryLater(String what, Exception cause) throws InterruptedException {
        if (problem == null) {
            LOG.error("The {} analyzer {}, and will keep trying: {}", name, what, cause.getMessage());
        }
        problem = what + ": " + cause.getMessage();
        boolean lastTry = stopping.getCount() == 0;
        stopping.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
        return !lastTry;
    }
}
