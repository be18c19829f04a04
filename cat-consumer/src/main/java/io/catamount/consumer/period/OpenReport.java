package io.catamount.consumer.period;

import io.catamount.common.internal.Keys;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.table.Change;
import io.catamount.consumer.internal.table.Compactor;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One analyzer's report: what is stored plus what its tasks hold. Safe for any thread, but only one may {@link #save}.
 *
 * <p>A checkpoint moves changes from the tasks to the store. Queries wait out that moment, so they see each call once.
 */
final class OpenReport<C extends Cell<C>> {
    private static final long CHECKPOINT_WAIT_SECONDS = 15;

    private final Engine engine;
    private final TaskGroup<C> group;
    private final Incidents incidents;
    private final StoredReport<C> stored;
    private final Compactor<C> compactor;
    private final Lease lease;
    private final ReadWriteLock handover = new ReentrantReadWriteLock();
    private long sequence;

    OpenReport(String analyzer, Engine engine, TaskGroup<C> group, Incidents incidents, Lease lease) {
        this.engine = engine;
        this.group = group;
        this.incidents = incidents;
        this.stored = new StoredReport<>(analyzer, group.shape(), engine.limits(), engine.store(), engine.partIds());
        this.compactor = new Compactor<>(stored);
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
            if (!task.readChanges(domain -> true, change -> changes.add(withinCap(change)))) {
                throw new IllegalStateException("a task could not be read");
            }
        }
        Map<String, Long> domains = new HashMap<>();
        changes.stream()
                .filter(Change::own)
                .forEach(change ->
                        domains.merge(change.domain(), Resolution.HOUR.floor(change.minuteMillis()), Math::max));
        Lock lock = handover.writeLock();
        lock.lock();
        try {
            // Reading a cell may rearrange it, so queries stay out while the parts are made, too.
            List<ReportPart> parts = stored.toParts(changes);
            byte[] state = new Checkpoint(group.position(), incidents.all()).toBytes();
            engine.store().commit(lease, sequence + 1, state, parts, domains);
            sequence++;
            engine.periods().saved(group);
            group.saved();
        } finally {
            lock.unlock();
        }
    }

    private Change<C> withinCap(Change<C> change) {
        String domain = change.domain();
        if (change.own()
                || domain.equals(ReportQuery.ALL_DOMAINS)
                || engine.domains().knows(domain)
                || engine.peers().admit(domain, 1, engine.clock().millis()).equals(domain)) {
            return change;
        }
        incidents.add(IncidentRecord.newBuilder()
                .setKind(IncidentRecord.Kind.TOO_MANY_DOMAINS)
                .setFromMillis(change.minuteMillis())
                .setToMillis(change.minuteMillis())
                .build());
        return change.under(ReportLimits.OVERFLOW);
    }

    ReportResult query(ReportQuery query, long treesOverdue) {
        AtomicBoolean stuck = new AtomicBoolean();
        String domain = Keys.shorten(query.domain());
        ReportResult result = read(domain, stuck, reader -> reader.query(query));
        List<Caveat> caveats = new ArrayList<>(incidents.caveats(
                contributors(domain, result),
                engine.domains().mayHaveBeenFolded(domain),
                result.fromMillis(),
                result.toMillis()));
        if (stuck.get()) {
            caveats.add(
                    new Caveat(Caveat.Reason.LAGGING, "The analyzer is stuck, and its newest counts cannot be read."));
        } else if (treesOverdue > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.LAGGING,
                    treesOverdue + " trees, of any domain, have waited over five seconds and are not counted yet."));
        }
        return result.withCaveats(caveats);
    }

    /** The domains whose trees are counted in the result. */
    private Predicate<String> contributors(String domain, ReportResult result) {
        Set<@Nullable Object> named = new HashSet<>(Set.of(domain));
        for (Dimension dimension : group.shape().dimensions()) {
            if (dimension.cap() == Dimension.Cap.DOMAINS) {
                result.rows().forEach(row -> named.add(row.get(dimension.name())));
            }
        }
        // Where the rows sum over domains, any may be among them.
        return domain.equals(ReportQuery.ALL_DOMAINS) || (group.shape().isShared() && named.contains(null))
                ? any -> true
                : named::contains;
    }

    Set<String> linkedTraces(String domain, long hourMillis) {
        return read(Keys.shorten(domain), new AtomicBoolean(), reader -> {
            Set<String> ids = new HashSet<>();
            reader.linkedTraces(hourMillis, ids::add);
            return ids;
        });
    }

    void compact(long settledMillis, BooleanSupplier stopping) {
        compactor.run(settledMillis, stopping);
    }

    /** A checkpoint that hangs, in the store or in a plug-in, must not take every query thread with it. */
    private static void awaitCheckpoint(Lock lock) {
        try {
            if (!lock.tryLock(CHECKPOINT_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException(
                        "the report has been being saved for " + CHECKPOINT_WAIT_SECONDS + " seconds", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
    }

    private <T> T read(String domain, AtomicBoolean stuck, Function<ReportReader<C>, T> question) {
        Consumer<Consumer<Change<C>>> unsaved = action -> {
            for (PeriodTask<C> task : engine.periods().tasksOf(group)) {
                if (!stuck.get() && !task.readChanges(domain::equals, action)) {
                    stuck.set(true);
                }
            }
        };
        Lock lock = handover.readLock();
        awaitCheckpoint(lock);
        try {
            return question.apply(new ReportReader<>(
                    stored,
                    engine.cache(),
                    domain,
                    unsaved,
                    engine.horizons(),
                    engine.clock().millis()));
        } finally {
            lock.unlock();
        }
    }
}
