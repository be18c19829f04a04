package io.catamount.consumer.internal.period;

import io.catamount.common.block.Refusal;
import io.catamount.common.schema.ClientDrop;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.ReportChanges;
import io.catamount.consumer.names.NameRules;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One analyzer instance with its queue and its unsaved changes. It has no thread of its own: it goes to the pool when
 * it has work, one batch at a time, so that tasks take turns.
 */
final class PeriodTask<C extends Cell<C>> {
    private final TaskGroup<C> group;
    private final AnalyzerDefinition<C> definition;
    private final AnalysisPool pool;
    private final LongFunction<NameRules> names;
    private final MessageQueue queue = new MessageQueue();

    /** Held while the changes are written or read. Fair, so that a busy task cannot keep a query out. */
    private final Lock lock = new ReentrantLock(true);

    private final ReportChanges<C> changes;
    private @Nullable MessageAnalyzer analyzer;

    PeriodTask(
            TaskGroup<C> group,
            AnalyzerDefinition<C> definition,
            ReportChanges<C> changes,
            AnalysisPool pool,
            LongFunction<NameRules> names) {
        this.group = group;
        this.definition = definition;
        this.changes = changes;
        this.pool = pool;
        this.names = names;
    }

    void enqueue(TaskBatch batch) throws InterruptedException {
        if (queue.put(batch)) {
            pool.execute(this::runOneBatch);
        }
    }

    /** Shows the changes between two batches. False if the analyzer stays in one for so long. */
    boolean readChanges(Predicate<String> domains, Consumer<CellChange<C>> action, long patienceNanos)
            throws InterruptedException {
        if (!lock.tryLock(patienceNanos, TimeUnit.NANOSECONDS)) {
            return false;
        }

        try {
            changes.forEach(domains, action);
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void runOneBatch() {
        try {
            countOneBatch();
        } catch (RuntimeException | Error e) {
            group.fail(e);
        }
    }

    private void countOneBatch() {
        TaskBatch batch = queue.take();
        long growth;
        lock.lock();
        try {
            long before = changes.heapBytes();
            analyze(batch);
            growth = changes.heapBytes() - before;
        } finally {
            lock.unlock();
        }
        group.finished(batch, growth);
        if (queue.endTurn()) {
            pool.execute(this::runOneBatch);
        }
    }

    private void analyze(TaskBatch batch) {
        int done = 0;
        try {
            if (analyzer == null) {
                analyzer = definition.newAnalyzer(changes);
            }
            BatchView view = new BatchView(batch, names.apply(batch.entry.receivedMillis()));
            for (; done < batch.size(); done++) {
                try {
                    view.moveTo(batch.tree(done));
                    analyzer.analyze(view);
                } catch (Throwable e) {
                    group.setAside(batch, done, done + 1, e);
                }
            }
            for (Map.Entry<String, Refusal> refusal : batch.refusals) {
                analyzer.refused(refusal.getValue(), refusal.getKey(), batch.entry.receivedMillis());
            }
            for (Map.Entry<String, ClientDrop> drop : batch.drops) {
                analyzer.dropped(drop.getValue(), drop.getKey(), batch.entry.receivedMillis());
            }
        } catch (Throwable e) {
            group.setAside(batch, done, batch.size(), e);
        } finally {
            changes.endBlock(batch.entry.block());
        }
    }
}
