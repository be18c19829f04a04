package io.catamount.consumer.internal.engine;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionEnforcer;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.internal.trace.LogTraces;
import io.catamount.consumer.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * A running engine whose log is on the local disk: the log, its consumer, retention, and their periodic tasks. Both a
 * single server and the public {@code ReportEngine} are built on it. Safe for any thread.
 */
public final class LocalEngine implements AutoCloseable {
    private final RetentionWatermarks watermarks;
    private final ConsumerFactory factory;
    private final FileMessageLog log;
    private final Closeable onLogClosed;
    private final RealtimeConsumer consumer;
    private final RetentionEnforcer retention;
    private final LogTraces traces;
    private final PeriodicTasks tasks;

    /**
     * Opens the log and starts counting.
     *
     * @param disk the file system whose room limits the disk cap
     * @param onLogClosed runs once the log has closed with nothing lost
     */
    public LocalEngine(
            EngineSettings settings,
            Path logDirectory,
            Supplier<DiskSpace> disk,
            Store store,
            RetentionClock retentionClock,
            TaskSupervisor supervisor,
            Closeable onLogClosed,
            Clock clock)
            throws IOException {
        this.onLogClosed = onLogClosed;
        watermarks = new RetentionWatermarks(store, clock);
        factory = new ConsumerFactory(settings, store, watermarks, clock);
        log = FileMessageLog.open(logDirectory, settings.retention().segmentBytes(), settings.memory(), clock);
        try {
            consumer = factory.newConsumer(log);
        } catch (RuntimeException | Error e) {
            // The pool has started no thread yet.
            closeLog();
            throw e;
        }
        consumer.start();
        traces = new LogTraces(List.of(log), settings.names());
        retention = new RetentionEnforcer(
                log, store, watermarks, consumer, settings.retention(), disk, retentionClock, clock);
        tasks = new PeriodicTasks(supervisor);
        Optional<RealtimeConsumer> only = Optional.of(consumer);
        factory.schedule(tasks, () -> only);
        tasks.repeat("retention", Duration.ofSeconds(1), retention::sweep);
    }

    public RealtimeConsumer consumer() {
        return consumer;
    }

    public HistoryImporter newHistoryImporter() {
        return factory.newHistoryImporter();
    }

    public MessageLog log() {
        return log;
    }

    public LogTraces traces() {
        return traces;
    }

    public RetentionWatermarks watermarks() {
        return watermarks;
    }

    public long logBytes() {
        return log.diskBytes();
    }

    public long failedWrites() {
        return log.failedWrites();
    }

    /** Warns of reports that will be removed unless somebody makes room on the disk. */
    public Optional<String> retentionNotice() {
        return retention.notice();
    }

    private void closeLog() throws IOException {
        log.close();
        onLogClosed.close();
    }

    /** Stops the tasks, writes the log out, counts and saves what it holds, and stops the pool, even if a step throws. */
    @Override
    public void close() throws IOException, InterruptedException, TimeoutException {
        consumer.stopCompacting();
        try (factory;
                consumer;
                Closeable first = this::closeLog) {
            tasks.destroy();
        }
    }
}
