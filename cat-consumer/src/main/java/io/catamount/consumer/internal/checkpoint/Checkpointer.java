package io.catamount.consumer.internal.checkpoint;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.period.CountedReport;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.LeaseMark;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves a group's unsaved changes to the store, a generation at a time. Safe for any thread, but only one may {@link #save}.
 *
 * <p>Queries do not wait for it. One asks for the {@link #storedGeneration}, reads the store and the later generations, and asks
 * again. If the two agree, it has seen each call once.
 */
public final class Checkpointer {
    private static final long COMMIT_WAIT_SECONDS = 15;
    private static final long HANGING_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final TaskGroup group;
    private final List<Member<?>> members;
    private final Store store;
    private final Predicate<String> admitsPeer;
    private final long maxHeldBytes;
    private final Clock clock;
    private final ReadWriteLock commits = new ReentrantReadWriteLock();
    private volatile Confirmed confirmed;
    private volatile @Nullable Long commitBeganNanos;

    /** One of the group's reports, with its leases as they were claimed. */
    public record Member<C extends Cell<C>>(CountedReport<C> report, StoredReport<C> stored, AnalyzerLeases leases) {}

    /** The last commit that is known to be in the store. The next is in doubt while it is under way, and after it has failed. */
    private record Confirmed(long generation, List<AnalyzerLeases> leases, boolean nextInDoubt) {}

    /** The members are in the order of the group's reports. */
    public Checkpointer(
            TaskGroup group,
            List<Member<?>> members,
            Store store,
            Predicate<String> admitsPeer,
            MemoryPlan memory,
            Clock clock) {
        this.group = group;
        this.members = members;
        this.store = store;
        this.admitsPeer = admitsPeer;
        this.maxHeldBytes = memory.checkpointBytes();
        this.clock = clock;
        confirmed = new Confirmed(0, members.stream().map(Member::leases).toList(), false);
    }

    /**
     * Commits the generation's changes with its position. If it throws, the outcome may be unknown: it must be repeated with the
     * same generation until it succeeds, and the store applies it at most once.
     */
    public void save(TaskGroup.Generation generation) throws InterruptedException {
        CheckpointParts made = new CheckpointParts(admitsPeer, maxHeldBytes);
        for (int place = 0; place < members.size(); place++) {
            made.include(group, members.get(place), generation.gaps().get(place));
        }
        made.write(generation.tasks());
        Confirmed last = confirmed;
        List<AnalyzerLeases> next = IntStream.range(0, members.size())
                .mapToObj(place -> last.leases
                        .get(place)
                        .after(new Checkpoint(
                                generation.positions().get(place),
                                generation.gaps().get(place).all())))
                .toList();
        commits.writeLock().lockInterruptibly();
        try {
            confirmed = new Confirmed(last.generation, last.leases, true);
            commitBeganNanos = clock.nanos();
            store.commit(next.stream().flatMap(leases -> leases.all().stream()).toList(), made.parts, made.lastHours);
            confirmed = new Confirmed(generation.number(), next, false);
        } finally {
            commitBeganNanos = null;
            commits.writeLock().unlock();
        }
        group.saved(generation);
    }

    /** Whether the store has been at one commit for far longer than it should. */
    public boolean hangs() {
        Long began = commitBeganNanos;
        return began != null && clock.nanos() - began > HANGING_NANOS;
    }

    /** The last generation that the store has. While a commit is in doubt the store is asked, and may throw. */
    public long storedGeneration() {
        Confirmed known = confirmed;
        return known.nextInDoubt && known.leases.get(0).isOvertaken() ? known.generation + 1 : known.generation;
    }

    /** The same, as far as is known without the store. */
    public long confirmedGeneration() {
        return confirmed.generation;
    }

    /** For each partition, the commit of a report's generation. */
    public Map<Integer, LeaseMark> leaseMarks(CountedReport<?> report, long generation) {
        return members.get(group.reports().indexOf(report)).leases().marks(generation);
    }

    /**
     * For a query that commits keep overtaking: it holds the next one back. It throws {@link StoreException} after a while, so that
     * a commit that hangs does not hold every query thread.
     */
    public <T> T betweenCommits(Supplier<T> query) {
        try {
            if (!commits.readLock().tryLock(COMMIT_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException(
                        "the report's checkpoint has not finished in " + COMMIT_WAIT_SECONDS + " seconds", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
        try {
            return query.get();
        } finally {
            commits.readLock().unlock();
        }
    }
}
