package io.catamount.consumer.internal.query;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.AnalyzerLeases;
import io.catamount.consumer.internal.checkpoint.Checkpoint;
import io.catamount.consumer.internal.period.AnalyzerGaps;
import io.catamount.consumer.internal.period.EngineContext;
import io.catamount.consumer.internal.period.PeriodTask;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.ChangeRecord;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.PartCompactor;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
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
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One analyzer's report: what is stored plus what its tasks hold. Safe for any thread, but only one may {@link #save}.
 *
 * <p>A checkpoint moves changes from the tasks to the store. Queries wait out that moment, so they see each call once.
 */
public final class LocalReport<C extends Cell<C>> {
    private static final long CHECKPOINT_WAIT_SECONDS = 15;

    private final EngineContext engine;
    private final TaskGroup<C> group;
    private final AnalyzerGaps incidents;
    private final StoredReport<C> stored;
    private final PartCompactor<C> compactor;
    private final ReportAnswerer<C> answers;
    private final AnalyzerLeases claims;
    private final ReadWriteLock handover = new ReentrantReadWriteLock();

    /** Whether the last commit failed, and so may or may not be in the store. */
    private boolean inDoubt;

    public LocalReport(
            String analyzer, EngineContext engine, TaskGroup<C> group, AnalyzerGaps incidents, AnalyzerLeases claims) {
        this.engine = engine;
        this.group = group;
        this.incidents = incidents;
        this.stored = new StoredReport<>(analyzer, group.shape(), engine.limits(), engine.store(), engine.partIds());
        this.compactor = new PartCompactor<>(stored);
        this.answers = new ReportAnswerer<>(stored, group.shape(), engine.cache(), engine.horizons(), engine.clock());
        this.claims = claims;
    }

    /**
     * Commits the changes of idle tasks with their position. If it throws, the outcome may be unknown: the tasks must be
     * given nothing more until a repeat succeeds, which the store then applies at most once.
     */
    public void save() {
        List<CellChange<C>> changes = new ArrayList<>();
        for (PeriodTask<C> task : engine.periods().tasksOf(group)) {
            if (!task.readChanges(domain -> true, change -> changes.add(withinCap(change)))) {
                throw new IllegalStateException("a task could not be read");
            }
        }
        Map<String, Long> domains = new HashMap<>();
        changes.stream()
                .filter(CellChange::own)
                .forEach(change ->
                        domains.merge(change.domain(), Resolution.HOUR.floor(change.minuteMillis()), Math::max));
        Lock lock = handover.writeLock();
        lock.lock();
        try {
            // Reading a cell may rearrange it, so queries stay out while the parts are made, too.
            List<ReportPart> parts = stored.toParts(changes);
            inDoubt = true;
            claims.commit(new Checkpoint(group.position(), incidents.all()), parts, domains);
            inDoubt = false;
            engine.periods().saved(group);
            group.saved();
        } finally {
            lock.unlock();
        }
    }

    private CellChange<C> withinCap(CellChange<C> change) {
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

    public ReportResult query(ReportQuery query, long treesOverdue) {
        UnsavedAnswer.Builder about = UnsavedAnswer.newBuilder();
        Consumer<Consumer<CellChange<C>>> unsaved = changesOf(query.domain(), about);
        ReportResult result = betweenCheckpoints(() -> {
            try {
                return answers.reader(query.domain(), inDoubt && claims.isOvertaken() ? action -> {} : unsaved)
                        .query(query);
            } catch (StoreException e) {
                return answers.withoutStore(query, unsaved, e);
            }
        });
        describe(about, query.domain(), result.fromMillis(), result.toMillis(), treesOverdue);
        return answers.withCaveats(query, result, List.of(about.build()));
    }

    /** What a query on another server needs of this one. */
    public UnsavedAnswer unsaved(UnsavedQuestion question, long treesOverdue) {
        UnsavedAnswer.Builder answer = UnsavedAnswer.newBuilder();
        describe(answer, question.getDomain(), question.getFromMillis(), question.getToMillis(), treesOverdue);
        ByteSink cell = new ByteSink();
        return betweenCheckpoints(() -> {
            changesOf(question.getDomain(), answer).accept(change -> {
                if (change.minuteMillis() >= question.getFromMillis()
                        && change.minuteMillis() < question.getToMillis()) {
                    cell.truncate(0);
                    change.cell().writeTo(cell);
                    answer.addChanges(ChangeRecord.newBuilder()
                            .setHost(change.host())
                            .addAllSubject(change.subject())
                            .setMinuteMillis(change.minuteMillis())
                            .setCell(ByteString.copyFrom(cell.array(), 0, cell.size()))
                            .setFolded(change.folded()));
                }
            });
            return answer.putAllLeases(claims.marks()).build();
        });
    }

    private void describe(
            UnsavedAnswer.Builder about, String domain, long fromMillis, long toMillis, long treesOverdue) {
        about.addAllIncidents(incidents.touching(fromMillis, toMillis))
                .setMayHaveBeenFolded(engine.domains().mayHaveBeenFolded(KeyLength.shorten(domain)))
                .setTreesOverdue(Math.max(0, treesOverdue))
                .setBehind(engine.log().isBehind());
    }

    public Set<String> linkedTraces(String domain, long hourMillis) {
        return betweenCheckpoints(() -> {
            Set<String> ids = new HashSet<>();
            answers.reader(domain, changesOf(domain, UnsavedAnswer.newBuilder()))
                    .linkedTraces(hourMillis, ids::add);
            return ids;
        });
    }

    public void compact(Predicate<String> domains, long settledMillis, BooleanSupplier stopping) {
        compactor.run(domains, settledMillis, stopping);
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

    /** It notes in the answer if a task is stuck. */
    private Consumer<Consumer<CellChange<C>>> changesOf(String domain, UnsavedAnswer.Builder about) {
        String filedUnder = KeyLength.shorten(domain);
        return action -> {
            for (PeriodTask<C> task : engine.periods().tasksOf(group)) {
                about.setStuck(about.getStuck() || !task.readChanges(filedUnder::equals, action));
            }
        };
    }

    private <T> T betweenCheckpoints(Supplier<T> work) {
        Lock lock = handover.readLock();
        awaitCheckpoint(lock);
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
