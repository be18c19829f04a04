package io.catamount.consumer.internal.checkpoint;

import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.schema.LeaseMark;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves one analyzer's unsaved changes from its tasks to the store. A query runs {@link #betweenCheckpoints}, so that it
 * sees each call once. Safe for any thread, but only one may {@link #save}.
 */
public final class Checkpointer<C extends Cell<C>> {
    private static final long CHECKPOINT_WAIT_SECONDS = 15;
    private static final long HANGING_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final TaskGroup<C> group;
    private final StoredReport<C> stored;
    private final AnalyzerLeases leases;
    private final DomainRegistry domains;
    private final DomainRegistry peers;
    private final Semaphore permits;
    private final Clock clock;
    private final ReadWriteLock handover = new ReentrantReadWriteLock();

    /** Whether the last commit failed, and so may or may not be in the store. */
    private boolean inDoubt;

    private volatile @Nullable Long commitBeganNanos;

    /**
     * A checkpoint holds one of the {@code permits}. {@code peers} caps the other names that changes are filed under,
     * such as callees, which need not be domains that send anything.
     */
    public Checkpointer(
            TaskGroup<C> group,
            StoredReport<C> stored,
            AnalyzerLeases leases,
            DomainRegistry domains,
            DomainRegistry peers,
            Semaphore permits,
            Clock clock) {
        this.group = group;
        this.stored = stored;
        this.leases = leases;
        this.domains = domains;
        this.peers = peers;
        this.permits = permits;
        this.clock = clock;
    }

    /**
     * Commits the changes of idle tasks with their position. If it throws, the outcome may be unknown: the tasks must be
     * given nothing more until a repeat succeeds, which the store then applies at most once.
     */
    public void save() throws InterruptedException {
        permits.acquire();
        try {
            List<CellChange<C>> changes = new ArrayList<>();
            group.readAllChanges(change -> changes.add(withinCap(change)));

            commit(changes);
        } finally {
            permits.release();
        }
    }

    private void commit(List<CellChange<C>> changes) {
        Map<String, Long> lastHours = new HashMap<>();
        changes.stream()
                .filter(CellChange::own)
                .forEach(change ->
                        lastHours.merge(change.domain(), Resolution.HOUR.floor(change.minuteMillis()), Math::max));
        Lock lock = handover.writeLock();
        lock.lock();
        try {
            // Reading a cell may rearrange it, so queries stay out while the parts are made, too.
            List<ReportPart> parts = stored.toParts(changes);
            inDoubt = true;
            commitBeganNanos = clock.nanos();
            leases.commit(new Checkpoint(group.position(), group.gaps().all()), parts, lastHours);
            inDoubt = false;
            group.saved();
        } finally {
            commitBeganNanos = null;
            lock.unlock();
        }
    }

    /** Whether the store has been at one commit for far longer than it should. */
    public boolean hangs() {
        Long began = commitBeganNanos;
        return began != null && clock.nanos() - began > HANGING_NANOS;
    }

    private CellChange<C> withinCap(CellChange<C> change) {
        String domain = change.domain();
        if (change.own()
                || ReportQuery.isAll(domain)
                || domains.knows(domain)
                || peers.admit(domain, 1, clock.millis()).equals(domain)) {
            return change;
        }
        group.gaps()
                .add(IncidentRecord.newBuilder()
                        .setKind(IncidentRecord.Kind.TOO_MANY_DOMAINS)
                        .setFromMillis(change.minuteMillis())
                        .setToMillis(change.minuteMillis())
                        .build());
        return change.under(ReportLimits.OVERFLOW);
    }

    /** Throws {@link StoreException} after a while, so that a checkpoint that hangs does not hold every query thread. */
    public <T> T betweenCheckpoints(Supplier<T> query) {
        Lock lock = handover.readLock();
        try {
            if (!lock.tryLock(CHECKPOINT_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException(
                        "the report's checkpoint has not finished in " + CHECKPOINT_WAIT_SECONDS + " seconds", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
        try {
            return query.get();
        } finally {
            lock.unlock();
        }
    }

    /** Whether a commit that seemed to fail has stored the tasks' changes. Call it {@link #betweenCheckpoints}. */
    public boolean hasUnconfirmedCommit() {
        return inDoubt && leases.isOvertaken();
    }

    /** For each partition, the commit that the unsaved changes follow. Call it {@link #betweenCheckpoints}. */
    public Map<Integer, LeaseMark> leaseMarks() {
        return leases.marks();
    }
}
