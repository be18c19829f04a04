package io.catamount.consumer.internal.period;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.records.Recorder;
import io.catamount.consumer.internal.table.ChangeScope;
import io.catamount.consumer.internal.table.ReplayedCells;
import io.catamount.consumer.internal.table.ReportChanges;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Counts one share of an hour's trees for all of a group's reports, until the next checkpoint.
 *
 * <p>A cell for every host, name and minute costs a cache miss a span and hundreds of bytes, so its cost would follow the width
 * of the fleet. The dense reports therefore have none here. A {@link Recorder} appends a few bytes for each span to its instance's
 * buffer, and cells are made from those only when a checkpoint or a query asks, one instance at a time. Sparse reports and
 * plug-ins count straight into cells.
 *
 * <p>A task has no thread of its own: it goes to the pool when it has work, one batch at a time, so that tasks take turns.
 */
public final class PeriodTask {
    /** The number of the checkpoint that will save it. */
    final long generation;

    private final TaskGroup group;
    private final MessageQueue queue = new MessageQueue();

    /** Held while a batch is counted or cells are read. Fair, so that a busy task cannot keep a query out. */
    private final Lock lock = new ReentrantLock(true);

    private final Map<CountedReport<?>, TaskAnalyzer<?>> analyzers = new LinkedHashMap<>();
    private final @Nullable Recorder recorder;

    PeriodTask(TaskGroup group, long generation, long blockGrowthBytes) {
        this.group = group;
        this.generation = generation;
        group.reports().forEach(report -> analyzers.put(report, new TaskAnalyzer<>(report, blockGrowthBytes)));
        recorder = group.recorded.isEmpty()
                ? null
                : ((RecordedDefinition<?>) group.recorded.get(0).definition).newRecorder(blockGrowthBytes);
    }

    void enqueue(TaskBatch batch) throws InterruptedException {
        if (queue.put(batch)) {
            group.pool.execute(this::runOneBatch);
        }
    }

    private void runOneBatch() {
        try {
            TaskBatch batch = queue.take();
            long growth;
            lock.lock();
            try {
                long before = heapBytes();
                count(batch);
                growth = heapBytes() - before;
            } finally {
                lock.unlock();
            }
            group.finished(batch, growth);
            if (queue.endTurn()) {
                group.pool.execute(this::runOneBatch);
            }
        } catch (RuntimeException | Error e) {
            group.fail(e);
        }
    }

    /** Cells count twice, as the last checkpoint's may still be there. Half of what the recorder gives is for parts not yet made. */
    private long heapBytes() {
        long bytes = recorder == null ? 0 : recorder.heapBytes();
        for (TaskAnalyzer<?> analyzer : analyzers.values()) {
            bytes += 2 * analyzer.changes.heapBytes();
        }
        return bytes;
    }

    private void count(TaskBatch batch) {
        Block block = batch.entry.block();
        // Records serve all of their reports or none. Those that are behind the others catch up in cells.
        Recorder records = batch.reports.containsAll(group.recorded) ? recorder : null;
        List<TaskAnalyzer<?>> inCells = new ArrayList<>();
        analyzers.forEach((report, analyzer) -> {
            if (batch.reports.contains(report) && analyzer.wants(block) && (records == null || !report.isRecorded())) {
                inCells.add(analyzer);
            }
        });
        int done = 0;
        try {
            inCells.forEach(TaskAnalyzer::analyzer);
            BatchView view = new BatchView(batch, group.names.apply(batch.entry.receivedMillis()));
            for (; done < batch.size(); done++) {
                view.moveTo(batch.tree(done));
                countTree(batch, done, view, records, inCells);
            }
            for (TaskAnalyzer<?> one : inCells) {
                batch.refusals.forEach(refusal ->
                        one.analyzer().refused(refusal.getValue(), refusal.getKey(), batch.entry.receivedMillis()));
                batch.drops.forEach(
                        drop -> one.analyzer().dropped(drop.getValue(), drop.getKey(), batch.entry.receivedMillis()));
            }
        } catch (Throwable e) {
            group.setAside(batch.reports, batch, done, batch.size(), e);
        } finally {
            inCells.forEach(one -> one.changes.endBlock(block));
            if (records != null) {
                records.endBlock();
            }
        }
    }

    private void countTree(
            TaskBatch batch, int place, BatchView view, @Nullable Recorder records, List<TaskAnalyzer<?>> inCells) {
        try {
            if (records != null) {
                records.record(view);
            }
        } catch (Throwable e) {
            group.setAside(group.recorded, batch, place, place + 1, e);
        }
        for (int number = 0; number < inCells.size(); number++) {
            TaskAnalyzer<?> one = inCells.get(number);
            try {
                if (one.wants(view.spans(), batch.tree(place))) {
                    one.analyzer().analyze(view);
                }
            } catch (Throwable e) {
                group.setAside(List.of(one.report), batch, place, place + 1, e);
            }
        }
    }

    /** Files one report's changes as they are between two batches. False if the task stays in one for so long. */
    <C extends Cell<C>> boolean read(ReportSink<C> sink, ChangeScope scope, Duration patience)
            throws InterruptedException {
        if (!lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
            return false;
        }
        Map<String, List<Recorder.Run>> runs = new HashMap<>();
        try {
            ReportChanges<C> changes = changesOf(sink);
            sink.filer().sourcesAmong(changes.domains()).forEach(domain -> changes.file(domain, sink.filer()));
            if (recorder != null && sink.report().isRecorded()) {
                for (String domain : sink.filer().sourcesAmong(recorder.domains())) {
                    runs.put(
                            domain,
                            recorder.runsOf(
                                    domain, sink.filer().requiredPeerOf(domain), scope.fromMillis(), scope.toMillis()));
                }
            }
        } finally {
            lock.unlock();
        }
        runs.forEach((domain, own) -> replay(domain, own, List.of(sink), () -> {}));
        return true;
    }

    /** The domains that trees came from. The task must be idle for good. */
    public Set<String> domains() {
        Set<String> domains = new HashSet<>(recorder == null ? Set.of() : recorder.domains());
        analyzers.values().forEach(analyzer -> domains.addAll(analyzer.changes.domains()));
        return domains;
    }

    /**
     * Files all that came from one domain, with one pass over its records. The task must be idle for good, so only a query can hold
     * it, and this waits however long that or a pause takes.
     */
    public void readAll(String domain, List<ReportSink<?>> sinks, Runnable afterInstance) throws InterruptedException {
        List<Recorder.Run> runs;
        lock.lockInterruptibly();
        try {
            sinks.forEach(sink -> file(domain, sink));
            runs = recorder == null ? List.of() : recorder.runsOf(domain, null, Long.MIN_VALUE, Long.MAX_VALUE);
        } finally {
            lock.unlock();
        }
        replay(domain, runs, sinks, afterInstance);
    }

    private <C extends Cell<C>> void file(String domain, ReportSink<C> sink) {
        changesOf(sink).file(domain, sink.filer());
    }

    private static void replay(
            String domain, List<Recorder.Run> runs, List<ReportSink<?>> sinks, Runnable afterInstance) {
        List<? extends ReplayedCells<?>> cells = sinks.stream()
                .filter(sink -> sink.report().isRecorded())
                .<ReplayedCells<?>>map(sink -> sink.cellsOf(domain))
                .toList();
        runs.forEach(run -> run.replay(cells, () -> {
            cells.forEach(ReplayedCells::file);
            afterInstance.run();
        }));
    }

    @SuppressWarnings("unchecked") // A report is mapped only to an analyzer of its own.
    private <C extends Cell<C>> ReportChanges<C> changesOf(ReportSink<C> sink) {
        return (ReportChanges<C>) requireNonNull(analyzers.get(sink.report())).changes;
    }
}
