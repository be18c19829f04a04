package io.catamount.consumer.internal.period;

import io.catamount.common.block.Trees;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.ReportChanges;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.Resolution;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of one analyzer's tasks, in every period: what they have been given, and what they hold. Safe for any thread. */
public final class TaskGroup<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(TaskGroup.class);

    /** Each task's queue is bounded, but late data can open many tasks. */
    private static final int MAX_QUEUED_BATCHES = 32;

    private final AnalyzerDefinition<C> definition;
    private final int size;
    private final ReportShape<C> shape;
    private final AnalyzerGaps gaps;
    private final PeriodManager periods;
    private final BlockDistributor distributor;
    private final DomainRegistry registry;
    private final AnalysisPool pool;
    private final LongFunction<NameRules> names;
    private final HeapBudget budget;
    private final LogThrottle logThrottle;
    private final Map<LogEntry, Integer> batchesLeft = new HashMap<>();
    private LogPosition position;
    private long lastReceivedMillis;
    private int queuedBatches;
    private long queuedTrees;
    private long queuedSpans;
    private long unsavedBytes;
    private volatile Runnable onFull = () -> {};
    private volatile @Nullable Throwable failure;

    /** The position and the gaps are those of the last checkpoint. */
    public TaskGroup(
            AnalyzerDefinition<C> definition,
            LogPosition position,
            AnalyzerGaps gaps,
            PeriodManager periods,
            DomainRegistry domains,
            AnalysisPool pool,
            LongFunction<NameRules> names,
            HeapBudget budget,
            Clock clock) {
        this.definition = definition;
        this.size = definition.tasks();
        this.shape = definition.shape();
        this.position = position;
        this.gaps = gaps;
        this.periods = periods;
        this.registry = domains;
        this.distributor = new BlockDistributor(size, definition.spanKinds(), definition.join(), domains, gaps);
        this.pool = pool;
        this.names = names;
        this.budget = budget;
        this.logThrottle = new LogThrottle(clock);
    }

    public ReportShape<C> shape() {
        return shape;
    }

    public AnalyzerGaps gaps() {
        return gaps;
    }

    /** The action runs whenever the unsaved changes take more heap than the budget allows. */
    public void onFull(Runnable action) {
        onFull = action;
    }

    List<PeriodTask<C>> newTasks() {
        return Stream.generate(() -> new PeriodTask<>(
                        this,
                        definition,
                        new ReportChanges<>(shape, budget.plan.blockGrowthBytes(), registry::peerOf),
                        pool,
                        names))
                .limit(size)
                .toList();
    }

    /** Queues the entry's trees with the tasks of their periods, waiting for room. Only one thread may call it. */
    public void dispatch(LogEntry entry) throws InterruptedException {
        awaitRoomFor(entry);
        noteGapBefore(entry);
        Map<Long, @Nullable TaskBatch[]> byPeriod = distributor.distribute(entry);
        admit(
                entry,
                byPeriod.values().stream()
                        .flatMap(Arrays::stream)
                        .filter(Objects::nonNull)
                        .toList());
        for (Map.Entry<Long, @Nullable TaskBatch[]> period : byPeriod.entrySet()) {
            List<PeriodTask<C>> tasks = periods.startTasks(period.getKey(), this);
            for (int task = 0; task < tasks.size(); task++) {
                TaskBatch batch = period.getValue()[task];
                if (batch != null) {
                    tasks.get(task).enqueue(batch);
                }
            }
        }
    }

    /** It comes before the block's spans are decoded, which is what takes the heap. */
    private void awaitRoomFor(LogEntry entry) throws InterruptedException {
        synchronized (this) {
            while (queuedBatches >= MAX_QUEUED_BATCHES || queuedSpans > budget.plan.queuedSpans()) {
                wait();
            }
        }
        budget.blocks.take(entry.block());
    }

    private void noteGapBefore(LogEntry entry) {
        if (position().nextOffset(entry.partition()) == 0 && entry.treesBefore() > 0) {
            gaps.add(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.ADDED_LATER)
                    .setToMillis(entry.receivedMillis())
                    .build());
        }
        long missing = position().treesMissingBefore(entry);
        if (missing > 0) {
            LOG.error(
                    "The {} analyzer missed {} trees in a damaged or removed part of the log",
                    definition.name(),
                    missing);
            long since = lastReceivedMillis > 0
                    ? lastReceivedMillis
                    : entry.receivedMillis() - PeriodStrategy.DURATION_MILLIS;
            gaps.add(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.DAMAGED_LOG)
                    .setFromMillis(since - Resolution.MINUTE.millis())
                    .setToMillis(entry.receivedMillis())
                    .setTrees(missing)
                    .build());
        }
        lastReceivedMillis = entry.receivedMillis();
    }

    /** Moves the position past the entry, and counts its batches as queued. */
    private synchronized void admit(LogEntry entry, List<TaskBatch> batches) {
        position = position.after(entry);
        queuedBatches += batches.size();
        if (batches.isEmpty()) {
            budget.blocks.release(entry.block());
        } else {
            queuedSpans += entry.block().spanCount();
            batchesLeft.put(entry, batches.size());
        }
        queuedTrees += batches.stream().mapToInt(TaskBatch::size).sum();
    }

    void finished(TaskBatch batch, long heapGrowth) {
        boolean full;
        synchronized (this) {
            queuedBatches--;
            if (batchesLeft.merge(batch.entry, -1, Integer::sum) == 0) {
                batchesLeft.remove(batch.entry);
                budget.blocks.release(batch.entry.block());
                queuedSpans -= batch.entry.block().spanCount();
            }
            queuedTrees -= batch.size();
            unsavedBytes += heapGrowth;
            budget.add(heapGrowth);
            full = budget.needsCheckpoint(unsavedBytes);
            notifyAll();
        }
        if (full) {
            onFull.run();
        }
    }

    /** Records that the analyzer failed on the batch's trees at these places, or throws a failure that is not theirs. */
    void setAside(TaskBatch batch, int fromPlace, int toPlace, Throwable cause) {
        if (cause instanceof OutOfMemoryError notTheirs) {
            throw notTheirs;
        }
        Trees trees = batch.entry.block().trees();
        for (int place = fromPlace; place < toPlace; place++) {
            int tree = batch.tree(place);
            gaps.add(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.SET_ASIDE)
                    .setDomain(batch.sorting.domains[trees.originNumber(tree)])
                    .setFromMillis(trees.startMillis(tree))
                    .setToMillis(trees.startMillis(tree))
                    .setTrees(1)
                    .setDetail(KeyLength.shorten(trees.id(tree) + ": " + cause))
                    .build());
        }
        if (logThrottle.allows()) {
            LOG.error(
                    "The {} analyzer threw, so {} trees are set aside", definition.name(), toPlace - fromPlace, cause);
        }
    }

    /** Stops the analyzer for good. A batch that a task broke off stays unfinished, so no checkpoint can save half of it. */
    public void fail(Throwable cause) {
        failure = cause;
        LOG.error(
                "The {} analyzer has stopped. It resumes from its checkpoint at the next start.",
                definition.name(),
                cause);
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    public synchronized void awaitIdle() throws InterruptedException {
        while (queuedBatches > 0) {
            wait();
        }
    }

    /** Shows the tasks' unsaved changes for these domains. False, with the rest left out, if a task is stuck. */
    public boolean readChanges(Predicate<String> domains, Consumer<CellChange<C>> action) {
        try {
            for (PeriodTask<C> task : periods.tasksOf(this)) {
                if (!task.readChanges(domains, action, AnalysisPool.STALL.toNanos())) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Shows all changes of tasks that are idle. Only a query can hold one, so it waits however long that or a pause takes. */
    public void readAllChanges(Consumer<CellChange<C>> action) throws InterruptedException {
        for (PeriodTask<C> task : periods.tasksOf(this)) {
            task.readChanges(domain -> true, action, Long.MAX_VALUE);
        }
    }

    /** Drops the tasks, whose changes are in the store. */
    public void saved() {
        periods.saved(this);
        synchronized (this) {
            budget.add(-unsavedBytes);
            unsavedBytes = 0;
        }
    }

    /** The position after the last entry given out. */
    public synchronized LogPosition position() {
        return position;
    }

    /** How many of the log's trees a query can see. */
    public synchronized long analyzedTrees() {
        return position.trees() - queuedTrees;
    }
}
