package io.catamount.consumer.period;

import io.catamount.common.internal.Keys;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.table.Change;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * One analyzer's report: what is stored plus what its tasks hold. Safe for any thread, but only one may {@link #save}.
 *
 * <p>A checkpoint moves changes from the tasks to the store. Queries wait out that moment, so they see each call once.
 */
final class OpenReport<C extends Cell<C>> {
    private final Engine engine;
    private final TaskGroup<C> group;
    private final Incidents incidents;
    private final StoredReport<C> stored;
    private final Lease lease;
    private final ReadWriteLock handover = new ReentrantReadWriteLock();
    private long sequence;

    OpenReport(AnalyzerDefinition<C> definition, Engine engine, TaskGroup<C> group, Incidents incidents, Lease lease) {
        this.engine = engine;
        this.group = group;
        this.incidents = incidents;
        this.stored = new StoredReport<>(definition, engine.limits(), engine.store(), engine.partIds());
        this.lease = lease;
        this.sequence = lease.sequence();
    }

    /**
     * Commits the changes of idle tasks with their position. If it throws, the outcome may be unknown: the tasks must be
     * given nothing more until a repeat succeeds, which the store then applies at most once.
     */
    void save() {
        List<Change<C>> changes = new ArrayList<>();
        for (PeriodTask<C> task : engine.periods().tasksOf(group)) {
            if (!task.readChanges(domain -> true, changes::add)) {
                throw new IllegalStateException("a task could not be read");
            }
        }
        Lock lock = handover.writeLock();
        lock.lock();
        try {
            // Reading a cell may rearrange it, so queries stay out while the parts are made, too.
            List<ReportPart> parts = stored.toParts(changes);
            byte[] state = new Checkpoint(group.position(), incidents.all()).toBytes();
            engine.store().commit(lease, sequence + 1, state, parts);
            sequence++;
            engine.periods().saved(group);
            group.saved();
        } finally {
            lock.unlock();
        }
    }

    ReportResult query(ReportQuery query, long treesOverdue) {
        AtomicBoolean stuck = new AtomicBoolean();
        ReportResult result = read(stuck, reader -> reader.query(query));
        List<Caveat> caveats = new ArrayList<>(result.caveats());
        String domain = Keys.shorten(query.domain());
        caveats.addAll(incidents.caveats(
                domain, engine.domains().mayHaveBeenFolded(domain), result.fromMillis(), result.toMillis()));
        if (stuck.get()) {
            caveats.add(
                    new Caveat(Caveat.Reason.LAGGING, "The analyzer is stuck, and its newest counts cannot be read."));
        } else if (treesOverdue > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.LAGGING,
                    treesOverdue + " trees, of any domain, have waited over five seconds and are not counted yet."));
        }
        return new ReportResult(
                result.fromMillis(), result.toMillis(), result.rows(), result.total(), result.series(), caveats);
    }

    Set<String> linkedTraces(String domain, long hourMillis) {
        return read(new AtomicBoolean(), reader -> {
            Set<String> ids = new HashSet<>();
            reader.linkedTraces(domain, hourMillis, ids::add);
            return ids;
        });
    }

    void compact(long settledMillis, BooleanSupplier stopping) {
        stored.compact(settledMillis, stopping);
    }

    private <T> T read(AtomicBoolean stuck, Function<ReportReader<C>, T> question) {
        ReportReader.Unsaved<C> unsaved = (domain, action) -> {
            for (PeriodTask<C> task : engine.periods().tasksOf(group)) {
                if (!stuck.get() && !task.readChanges(domain::equals, action)) {
                    stuck.set(true);
                }
            }
        };
        Lock lock = handover.readLock();
        lock.lock();
        try {
            return question.apply(new ReportReader<>(
                    stored, unsaved, engine.horizons(), engine.clock().millis()));
        } finally {
            lock.unlock();
        }
    }
}
