package io.catamount.consumer.internal.query;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.schema.ChangeRecord;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One analyzer's report on this server: what is stored plus what its tasks hold. Safe for any thread. */
public final class LocalReport<C extends Cell<C>> {
    /** A minute's trees have come this long after its end, unless they are late. */
    private static final long ARRIVAL_MILLIS = 10_000;

    private final TaskGroup<C> group;
    private final Checkpointer<C> checkpointer;
    private final ReportAnswerer<C> answerer;
    private final DomainRegistry domains;
    private final BooleanSupplier logIsBehind;

    public LocalReport(
            TaskGroup<C> group,
            Checkpointer<C> checkpointer,
            ReportAnswerer<C> answerer,
            DomainRegistry domains,
            BooleanSupplier logIsBehind) {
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
        BiConsumer<String, Consumer<CellChange<C>>> unsaved = changes(about);
        ReportResult result = checkpointer.betweenCheckpoints(() -> {
            try {
                return answerer.reader(query, checkpointer.hasUnconfirmedCommit() ? (domain, action) -> {} : unsaved)
                        .answer();
            } catch (StoreException e) {
                return answerer.withoutStore(query, unsaved, e);
            }
        });
        describe(about, query.domain(), result.fromMillis(), result.toMillis(), treesOverdue);
        return answerer.withCaveats(query, result, List.of(about.build()));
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
        ByteSink cell = new ByteSink();
        return checkpointer.betweenCheckpoints(() -> {
            question.getDomainsList()
                    .forEach(domain -> changes(answer).accept(domain, change -> {
                        if (change.minuteMillis() >= question.getFromMillis()
                                && change.minuteMillis() < question.getToMillis()) {
                            cell.truncate(0);
                            change.cell().writeTo(cell);
                            answer.addChanges(ChangeRecord.newBuilder()
                                    .setHost(change.host())
                                    .addAllSubject(change.subject())
                                    .setMinuteMillis(change.minuteMillis())
                                    .setCell(ByteString.copyFrom(cell.array(), 0, cell.size()))
                                    .setFolded(change.folded())
                                    .setDomain(question.getDomainsList().indexOf(domain)));
                        }
                    }));
            return answer.putAllLeases(checkpointer.leaseMarks()).build();
        });
    }

    private void describe(
            UnsavedAnswer.Builder about, String domain, long fromMillis, long toMillis, long treesOverdue) {
        about.addAllIncidents(group.gaps().touching(fromMillis, toMillis))
                .setMayHaveBeenFolded(domains.mayHaveBeenFolded(KeyLength.shorten(domain)))
                .setTreesOverdue(Math.max(0, treesOverdue))
                .setBehind(logIsBehind.getAsBoolean());
    }

    public Set<String> linkedTraces(String domain, long hourMillis) {
        return checkpointer.betweenCheckpoints(() -> {
            Set<String> ids = new HashSet<>();
            answerer.reader(
                            new ReportQuery(domain, hourMillis, hourMillis + Resolution.HOUR.millis(), Map.of()),
                            changes(UnsavedAnswer.newBuilder()))
                    .linkedTraces(ids::add);
            return ids;
        });
    }

    /** It notes in the answer if a task is stuck. */
    private BiConsumer<String, Consumer<CellChange<C>>> changes(UnsavedAnswer.Builder about) {
        return (domain, action) -> about.setStuck(about.getStuck() || !group.readChanges(domain::equals, action));
    }
}
