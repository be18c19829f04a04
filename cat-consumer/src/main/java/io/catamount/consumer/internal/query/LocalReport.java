package io.catamount.consumer.internal.query;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.period.CountedReport;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.ChangeRecord;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.internal.table.ChangeScope;
import io.catamount.consumer.internal.table.UnsavedChanges;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** One analyzer's report on this server: what is stored plus what its tasks hold. Safe for any thread. */
public final class LocalReport<C extends Cell<C>> {
    /** A minute's trees have come this long after its end, unless they are late. */
    private static final long ARRIVAL_MILLIS = 10_000;

    private static final int ROUNDS = 3;

    private final CountedReport<C> report;
    private final TaskGroup group;
    private final Checkpointer checkpointer;
    private final ReportAnswerer<C> answerer;
    private final DomainRegistry domains;
    private final BooleanSupplier logIsBehind;

    public LocalReport(
            CountedReport<C> report,
            TaskGroup group,
            Checkpointer checkpointer,
            ReportAnswerer<C> answerer,
            DomainRegistry domains,
            BooleanSupplier logIsBehind) {
        this.report = report;
        this.group = group;
        this.checkpointer = checkpointer;
        this.answerer = answerer;
        this.domains = domains;
        this.logIsBehind = logIsBehind;
    }

    /**
     * Until when the trees were received whose lag casts doubt on the answer. A late tree may be of any time. But alerts, which
     * read minute by minute, go without late trees anyway, and must go on under a steady lag.
     */
    public static long receivedBy(ReportQuery query) {
        return query.visitor() == null ? Long.MAX_VALUE : query.toMillis() + ARRIVAL_MILLIS;
    }

    /** The analyzer should have counted {@code dueTrees} of the log's trees by now, and the answer says if it has not. */
    public ReportResult query(ReportQuery query, long dueTrees) {
        long treesOverdue = dueTrees - group.analyzedTrees();
        UnsavedAnswer.Builder about = UnsavedAnswer.newBuilder();
        ReportResult result;
        try {
            result = answer(query, about);
        } catch (StoreException e) {
            result = answerer.withoutStore(query, changesAfter(checkpointer.confirmedGeneration(), about), e);
        }
        describe(about, query.domain(), result.fromMillis(), result.toMillis(), treesOverdue);
        return answerer.withCaveats(query, result, List.of(about.build()));
    }

    private ReportResult answer(ReportQuery query, UnsavedAnswer.Builder about) {
        MinuteVisitor visitor = query.visitor();
        if (visitor == null) {
            return consistently(stored ->
                    answerer.reader(query, changesAfter(stored, about)).answer());
        }
        Map.Entry<HeldMinutes, ReportResult> round = consistently(stored -> {
            HeldMinutes minutes = new HeldMinutes();
            return Map.entry(
                    minutes,
                    answerer.reader(query.minuteByMinute(minutes), changesAfter(stored, about))
                            .answer());
        });
        round.getKey().showTo(visitor);
        return round.getValue();
    }

    /** Gives the reader the last generation that is stored, and repeats it if another was stored meanwhile. */
    private <T> T consistently(LongFunction<T> reader) {
        for (int round = 0; round < ROUNDS; round++) {
            long stored = checkpointer.storedGeneration();
            T result = reader.apply(stored);
            if (checkpointer.storedGeneration() == stored) {
                return result;
            }
        }
        return checkpointer.betweenCommits(() -> reader.apply(checkpointer.storedGeneration()));
    }

    /** This server's share of a {@link ClusterReport}'s answer. */
    public UnsavedAnswer unsaved(UnsavedQuestion question, long dueTrees) {
        UnsavedAnswer.Builder answer = UnsavedAnswer.newBuilder();
        describe(
                answer,
                question.getDomains(0),
                question.getFromMillis(),
                question.getToMillis(),
                dueTrees - group.analyzedTrees());
        try {
            return consistently(stored -> withChanges(answer.clone(), question, stored));
        } catch (StoreException e) {
            // Whoever asks checks the marks against the store, if it can reach that.
            return withChanges(answer, question, checkpointer.confirmedGeneration());
        }
    }

    private UnsavedAnswer withChanges(UnsavedAnswer.Builder answer, UnsavedQuestion question, long stored) {
        ByteSink cell = new ByteSink();
        for (String domain : question.getDomainsList()) {
            changesAfter(stored, answer)
                    .read(new ChangeScope(domain, question.getFromMillis(), question.getToMillis()), change -> {
                        cell.truncate(0);
                        change.cell().writeTo(cell);
                        answer.addChanges(ChangeRecord.newBuilder()
                                .setHost(change.host())
                                .addAllSubject(change.subject())
                                .setMinuteMillis(change.minuteMillis())
                                .setCell(ByteString.copyFrom(cell.array(), 0, cell.size()))
                                .setFolded(change.folded())
                                .setDomain(question.getDomainsList().indexOf(domain)));
                    });
        }
        return answer.putAllLeases(checkpointer.leaseMarks(report, stored)).build();
    }

    private void describe(
            UnsavedAnswer.Builder about, String domain, long fromMillis, long toMillis, long treesOverdue) {
        about.addAllIncidents(report.gaps().touching(fromMillis, toMillis))
                .setMayHaveBeenFolded(domains.mayHaveBeenFolded(KeyLength.shorten(domain)))
                .setTreesOverdue(Math.max(0, treesOverdue))
                .setBehind(logIsBehind.getAsBoolean());
    }

    public Set<String> linkedTraces(String domain, long hourMillis) {
        return consistently(stored -> {
            Set<String> ids = new HashSet<>();
            answerer.reader(
                            new ReportQuery(domain, hourMillis, hourMillis + Resolution.HOUR.millis(), Map.of()),
                            changesAfter(stored, UnsavedAnswer.newBuilder()))
                    .linkedTraces(ids::add);
            return ids;
        });
    }

    /** It notes in the answer if a task is stuck. */
    private UnsavedChanges<C> changesAfter(long generation, UnsavedAnswer.Builder about) {
        return (scope, action) ->
                about.setStuck(about.getStuck() || !group.readChanges(report, generation, scope, action));
    }
}
