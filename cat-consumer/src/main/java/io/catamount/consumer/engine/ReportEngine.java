package io.catamount.consumer.engine;

import io.catamount.common.block.Block;
import io.catamount.common.block.RefusedException;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.internal.disk.DataCheck;
import io.catamount.consumer.internal.disk.FullDiskRecovery;
import io.catamount.consumer.internal.disk.PrivateFiles;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.LocalEngine;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * The server's log, periods and traces in a program of your own: blocks go in, and reports and traces come out. It has a
 * server's default retention, caps and name rules, and masks nothing. Safe for any thread.
 */
public final class ReportEngine implements AutoCloseable {
    private final Clock clock;
    private final AcceptedTimes times;
    private final LocalEngine engine;
    private final RealtimeConsumer consumer;
    private final TraceReader traces;
    private final PeriodicTasks tasks;

    /**
     * Opens or creates a log, and goes on counting from where the store left off. Nothing else may use the directory or the
     * store meanwhile. The directory is made private, and the cap follows the room on its disk.
     * Closing the engine leaves the store open.
     */
    public ReportEngine(
            Path directory,
            long diskCapBytes,
            Store store,
            List<? extends AnalyzerDefinition<?>> analyzers,
            Clock clock)
            throws IOException {
        if (diskCapBytes < RetentionPolicy.LEAST_DISK_CAP_BYTES) {
            throw new IllegalArgumentException("the disk cap must be at least " + RetentionPolicy.LEAST_DISK_CAP_BYTES
                    + " bytes, not " + diskCapBytes);
        }
        this.clock = clock;
        EngineSettings settings = new EngineSettings(
                0,
                new MessageAnalyzerManager(analyzers),
                Runtime.getRuntime().availableProcessors(),
                ReportLimits.defaults(),
                millis -> NameRules.DEFAULT,
                Duration.ofMinutes(1),
                RetentionPolicy.standard(diskCapBytes),
                MemoryPlan.ofThisJvm());
        RetentionClock retentionClock = new RetentionClock(store, settings.node(), clock);
        times = new AcceptedTimes(retentionClock, settings.retention().reports());
        DataCheck.checkLogFormat(directory);
        PrivateFiles.restrictContents(Files.createDirectories(directory));
        FullDiskRecovery.makeRoom(directory);
        tasks = new PeriodicTasks(new TaskSupervisor(clock));
        engine = new LocalEngine(
                settings,
                directory,
                () -> DiskSpace.of(directory),
                store,
                retentionClock,
                tasks.supervisor(),
                () -> {},
                clock);
        consumer = engine.consumer();
        traces = new TraceReader(engine.traces(), millis -> NameRules.DEFAULT);
        tasks.repeat("uptime", Duration.ofSeconds(1), retentionClock::tick);
    }

    /**
     * Takes a block without waiting. The result completes when it is on disk, and it is counted soon after.
     *
     * @throws RefusedException if a tree is over an hour ahead, or older than reports are kept; then none is taken
     */
    public CompletableFuture<Void> consume(Block block) {
        block.check();
        long now = clock.millis();
        long earliest = times.earliestMillis(now);
        for (int tree = 0; tree < block.treeCount(); tree++) {
            long start = block.trees().startMillis(tree);
            if (start < earliest || start > times.latestMillis(now)) {
                throw RefusedException.forTime(start, now);
            }
        }
        return consumer.consume(block);
    }

    /** While this is false, hold further blocks back. */
    public boolean hasRoom() {
        return consumer.hasRoom();
    }

    /** The trees that have been taken, and that some report does not show yet. */
    public long pendingTrees() {
        return consumer.state().trees().pending();
    }

    /**
     * What is wrong, as sentences: a log that cannot be written, an analyzer that cannot save, upkeep that keeps failing. One
     * that says "has stopped" lasts until the engine is opened again. Empty when all is well.
     */
    public List<String> problems() {
        EngineState state = consumer.state();
        return Stream.of(
                        Stream.ofNullable(state.logProblem()).map(why -> "Intake is held back: " + why),
                        state.analyzers().stream()
                                .filter(analyzer -> analyzer.problem() != null)
                                .map(analyzer -> "The " + analyzer.name() + " analyzer " + analyzer.problem()),
                        tasks.supervisor().failing().stream())
                .flatMap(lines -> lines)
                .toList();
    }

    public Reports reports() {
        return consumer.reports();
    }

    /** The stitched trace with this message id or W3C trace id. */
    public Optional<Trace> trace(String id) throws IOException {
        return traces.read(id, trace -> trace);
    }

    public SearchPage search(TraceQuery query) throws IOException {
        return traces.search(query);
    }

    /** Writes, counts and saves all that it has taken. */
    @Override
    public void close() throws IOException {
        try (engine) {
            tasks.destroy();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while closing", e);
        } catch (TimeoutException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
