package io.catamount.consumer.internal.period;

import io.catamount.common.block.Trees;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.LogThrottle;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.schema.IncidentRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of one analyzer's tasks, in every period: what they have been given, and what they hold. Safe for any thread. */
public final class TaskGroup<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(RealtimeConsumer.class);

    /** Each task's queue is bounded, but late data can open many tasks. */
    private static final int MAX_QUEUED_BATCHES = 32;

    private final AnalyzerDefinition<C> definition;
    private final int size;
    private final ReportShape<C> shape;
    private final EngineContext engine;
    private final AnalyzerGaps incidents;
    private final LogThrottle logThrottle;

    /** Any span in a queue may become a new cell before the next checkpoint can start. */
    private final long maxQueuedSpans = Runtime.getRuntime().maxMemory() / 8_192;

    private final Map<LogEntry, Integer> batchesLeft = new HashMap<>();
    private final InFlightBlocks blocks;
    private final Runnable onFull;
    private LogPosition position;
    private int queuedBatches;
    private long queuedTrees;
    private long queuedSpans;
    private long unsavedBytes;
    private volatile @Nullable Throwable failure;

    /** Calls {@code onFull} when the unsaved changes take more heap than they should. */
    public TaskGroup(
            AnalyzerDefinition<C> definition,
            LogPosition position,
            EngineContext engine,
            AnalyzerGaps incidents,
            InFlightBlocks blocks,
            Runnable onFull) {
        this.definition = definition;
        this.size = definition.tasks();
        this.position = position;
        this.shape = definition.shape();
        this.engine = engine;
        this.incidents = incidents;
        this.logThrottle = new LogThrottle(engine.clock());
        this.blocks = blocks;
        this.onFull = onFull;
    }

    public ReportShape<C> shape() {
        return shape;
    }

    public int size() {
        return size;
    }

    List<PeriodTask<C>> newTasks() {
        return Stream.generate(() -> new PeriodTask<>(this, definition, shape, engine))
                .limit(size)
                .toList();
    }

    /** Call before the entry's block is decoded, and then {@link #admit} it. */
    public void awaitRoomFor(LogEntry entry) throws InterruptedException {
        synchronized (this) {
            while (queuedBatches >= MAX_QUEUED_BATCHES || queuedSpans > maxQueuedSpans) {
                wait();
            }
        }
        blocks.take(entry.block());
    }

    /** Counts the entry as given out in these batches. */
    public synchronized void admit(LogEntry entry, List<TaskBatch> batches) {
        position = position.after(entry);
        queuedBatches += batches.size();
        if (batches.isEmpty()) {
            blocks.release(entry.block());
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
                blocks.release(batch.entry.block());
                queuedSpans -= batch.entry.block().spanCount();
            }
            queuedTrees -= batch.size();
            unsavedBytes += heapGrowth;
            engine.budget().add(heapGrowth);
            full = engine.budget().isTooMuch(unsavedBytes);
            notifyAll();
        }
        if (full) {
            onFull.run();
        }
    }

    /** Records that the analyzer failed on the batch's trees at these places. */
    void setAside(TaskBatch batch, int fromPlace, int toPlace, Throwable cause) {
        Trees trees = batch.entry.block().trees();
        for (int place = fromPlace; place < toPlace; place++) {
            int tree = batch.tree(place);
            incidents.add(IncidentRecord.newBuilder()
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

    public synchronized void saved() {
        engine.budget().add(-unsavedBytes);
        unsavedBytes = 0;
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
