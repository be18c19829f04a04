package io.catamount.consumer.internal.period;

import io.catamount.common.block.Trees;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.ChangeFiler;
import io.catamount.consumer.internal.table.ChangeScope;
import io.catamount.consumer.names.NameRules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tasks of the reports that share one cursor, in every period: what they have been given, and what they hold. Safe for any thread. */
public final class TaskGroup {
    private static final Logger LOG = LoggerFactory.getLogger(TaskGroup.class);

    /** Each task's queue is bounded, but late data can open many tasks. */
    private static final int MAX_QUEUED_BATCHES = 32;

    final List<CountedReport<?>> recorded;
    final AnalysisPool pool;
    final LongFunction<NameRules> names;
    private final List<CountedReport<?>> reports;
    private final int size;
    private final PeriodManager periods;
    private final BlockDistributor distributor;
    private final DomainRegistry registry;
    private final HeapBudget budget;
    private final LogThrottle logThrottle;
    private final Map<LogEntry, Integer> batchesLeft = new HashMap<>();
    private LogPosition position;
    private long generation = 1;
    private int queuedBatches;
    /** The receiver asks for it at every read, so it is kept ready. */
    private final AtomicLong analyzedTrees = new AtomicLong();

    private long queuedSpans;
    private long queuedBytes;
    private long unsavedBytes;

    /** Those of the generation that is being saved. */
    private long savingBytes;

    private volatile Runnable onFull = () -> {};
    private volatile @Nullable Throwable failure;

    /**
     * The tasks that one checkpoint saves, which are given nothing more.
     *
     * @param positions in the order of the group's reports, as are the gaps
     */
    public record Generation(
            long number, List<PeriodTask> tasks, List<LogPosition> positions, List<AnalyzerGaps> gaps) {}

    public TaskGroup(
            List<CountedReport<?>> reports,
            PeriodManager periods,
            DomainRegistry domains,
            AnalysisPool pool,
            LongFunction<NameRules> names,
            HeapBudget budget,
            Clock clock) {
        this.reports = List.copyOf(reports);
        this.periods = periods;
        this.registry = domains;
        this.pool = pool;
        this.names = names;
        this.budget = budget;
        recorded = this.reports.stream().filter(CountedReport::isRecorded).toList();
        size = reports.stream().mapToInt(CountedReport::tasks).max().orElseThrow();
        position = reports.stream()
                .map(report -> report.position)
                .reduce(LogPosition::earliest)
                .orElseThrow();
        analyzedTrees.set(position.trees());
        distributor = new BlockDistributor(
                size,
                reports.stream().flatMap(report -> Stream.of(report.kinds)).collect(Collectors.toSet()),
                reports.stream().map(report -> report.join).collect(Collectors.toSet()),
                domains);
        logThrottle = new LogThrottle(clock);
    }

    /** What messages call its analyzers. */
    public String name() {
        return reports.size() == 1 ? reports.get(0).name : "built-in";
    }

    public List<CountedReport<?>> reports() {
        return reports;
    }

    /** The action runs whenever the group {@link #isFull}. */
    public void onFull(Runnable action) {
        onFull = action;
    }

    /** Whether the changes since the last {@link #endGeneration} take more heap than the budget allows. */
    public synchronized boolean isFull() {
        return budget.needsCheckpoint(unsavedBytes);
    }

    /** Whether they leave no room beside the generation that is being saved, so that counting must wait for that. */
    public synchronized boolean isCrowded() {
        return savingBytes > 0 && savingBytes + unsavedBytes > budget.plan.unsavedBytes();
    }

    List<PeriodTask> newTasks(long ofGeneration) {
        return Stream.generate(() -> new PeriodTask(this, ofGeneration, budget.plan.blockGrowthBytes()))
                .limit(size)
                .toList();
    }

    /** Queues the entry's trees with the tasks of their periods, waiting for room. Only the cursor's thread may call it. */
    public void dispatch(LogEntry entry) throws InterruptedException {
        awaitRoomFor(entry.block().heapBytes());
        LogPosition before = position();
        List<CountedReport<?>> due = reports.stream()
                .filter(report -> !report.hasCounted(entry, before))
                .toList();
        due.forEach(report -> report.movePast(entry));
        Map<Long, @Nullable TaskBatch[]> byPeriod = distributor.distribute(
                entry, incident -> due.forEach(report -> report.gaps().add(incident)));
        admit(
                entry,
                byPeriod.values().stream()
                        .flatMap(Arrays::stream)
                        .filter(Objects::nonNull)
                        .toList());
        for (Map.Entry<Long, @Nullable TaskBatch[]> period : byPeriod.entrySet()) {
            List<PeriodTask> tasks = periods.startTasks(period.getKey(), this, generation);
            for (int task = 0; task < tasks.size(); task++) {
                TaskBatch batch = period.getValue()[task];
                if (batch != null) {
                    batch.reports = due;
                    tasks.get(task).enqueue(batch);
                }
            }
        }
    }

    /** It comes before the block's spans are decoded, which is what takes the heap. Any one block fits. */
    private synchronized void awaitRoomFor(long bytes) throws InterruptedException {
        while (queuedBatches >= MAX_QUEUED_BATCHES
                || queuedSpans > budget.plan.queuedSpans()
                || (queuedBytes > 0 && queuedBytes + bytes > budget.blockBytes())) {
            wait();
        }
    }

    /** Moves the position past the entry, and counts its batches as queued. */
    private synchronized void admit(LogEntry entry, List<TaskBatch> batches) {
        long before = position.trees();
        position = position.after(entry);
        queuedBatches += batches.size();
        if (!batches.isEmpty()) {
            queuedBytes += entry.block().heapBytes();
            queuedSpans += entry.block().spanCount();
            batchesLeft.put(entry, batches.size());
        }
        analyzedTrees.addAndGet(position.trees()
                - before
                - batches.stream().mapToInt(TaskBatch::size).sum());
    }

    void finished(TaskBatch batch, long heapGrowth) {
        boolean full;
        synchronized (this) {
            queuedBatches--;
            if (batchesLeft.merge(batch.entry, -1, Integer::sum) == 0) {
                batchesLeft.remove(batch.entry);
                queuedBytes -= batch.entry.block().heapBytes();
                queuedSpans -= batch.entry.block().spanCount();
            }
            analyzedTrees.addAndGet(batch.size());
            unsavedBytes += heapGrowth;
            budget.add(heapGrowth);
            full = budget.needsCheckpoint(unsavedBytes);
            notifyAll();
        }
        if (full) {
            onFull.run();
        }
    }

    /** Records that analyzers failed on the batch's trees at these places, or throws a failure that is not theirs. */
    void setAside(List<CountedReport<?>> failing, TaskBatch batch, int fromPlace, int toPlace, Throwable cause) {
        if (cause instanceof OutOfMemoryError notTheirs) {
            throw notTheirs;
        }
        Trees trees = batch.entry.block().trees();
        for (int place = fromPlace; place < toPlace; place++) {
            int tree = batch.tree(place);
            IncidentRecord incident = IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.SET_ASIDE)
                    .setDomain(batch.sorting.domains[trees.originNumber(tree)])
                    .setFromMillis(trees.startMillis(tree))
                    .setToMillis(trees.startMillis(tree))
                    .setTrees(1)
                    .setDetail(KeyLength.shorten(trees.id(tree) + ": " + cause))
                    .build();
            failing.forEach(report -> report.gaps().add(incident));
        }
        if (logThrottle.allows()) {
            LOG.error(
                    "The {} analyzer threw, so {} trees are set aside",
                    failing.size() == 1 ? failing.get(0).name : name(),
                    toPlace - fromPlace,
                    cause);
        }
    }

    /** Stops the group for good. A batch that a task broke off stays unfinished, so no checkpoint can save half of it. */
    public void fail(Throwable cause) {
        failure = cause;
        LOG.error("The {} analyzer has stopped. It resumes from its checkpoint at the next start.", name(), cause);
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    public synchronized void awaitIdle() throws InterruptedException {
        while (queuedBatches > 0) {
            wait();
        }
    }

    /** Sets the idle tasks apart for a checkpoint. Further trees go to new ones. Only the cursor's thread may call it. */
    public Generation endGeneration() {
        long number = generation++;
        synchronized (this) {
            budget.add(-unsavedBytes);
            savingBytes = unsavedBytes;
            unsavedBytes = 0;
        }
        return new Generation(
                number,
                periods.tasksOf(this).stream()
                        .filter(task -> task.generation == number)
                        .toList(),
                reports.stream().map(report -> report.position).toList(),
                reports.stream()
                        .map(report -> new AnalyzerGaps(report.gaps().all()))
                        .toList());
    }

    /** Drops the tasks, whose changes are in the store. */
    public void saved(Generation saved) {
        periods.saved(this, saved.number);
        synchronized (this) {
            savingBytes = 0;
        }
    }

    /** Where a report's changes within the scope go. */
    public <C extends Cell<C>> ReportSink<C> sinkOf(
            CountedReport<C> report, ChangeScope scope, Consumer<CellChange<C>> action) {
        return new ReportSink<>(report, new ChangeFiler<>(report.shape, scope, registry::peerOf, action));
    }

    /** Shows the changes that came after a generation. False, with the rest left out, if a task is stuck. */
    public <C extends Cell<C>> boolean readChanges(
            CountedReport<C> report, long savedGeneration, ChangeScope scope, Consumer<CellChange<C>> action) {
        ReportSink<C> sink = sinkOf(report, scope, action);
        try {
            for (PeriodTask task : periods.tasksOf(this)) {
                if (task.generation > savedGeneration && !task.read(sink, scope, AnalysisPool.STALL)) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** The position after the last entry given out. */
    public synchronized LogPosition position() {
        return position;
    }

    /** How many of the log's trees a query can see. */
    public long analyzedTrees() {
        return analyzedTrees.get();
    }
}
