package io.catamount.consumer.internal.query;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.Checkpoint;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.internal.table.CellChange;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.UnsavedChanges;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One report of a cluster: what the store has, plus what each server has counted since its last checkpoint.
 *
 * <p>No lock spans the servers. Each says with its changes which commit they follow. The store is read after that, and then
 * its leases. If those still stand at the same commits, no change can also have been read from the store. If not, it is all
 * done again, and in the end without the servers that keep moving. So an answer may lack calls, and then says so, but never
 * has one twice.
 */
final class ClusterReport<C extends Cell<C>> {
    private static final int ROUNDS = 5;

    private final String name;
    private final ClusterReports.Owners owners;
    private final Store store;
    private final ReportAnswerer<C> answers;

    ClusterReport(String name, ReportAnswerer<C> answers, ClusterReports.Owners owners, Store store) {
        this.name = name;
        this.owners = owners;
        this.store = store;
        this.answers = answers;
    }

    ReportResult query(ReportQuery query) {
        List<UnsavedAnswer> counters = ask(query);
        try {
            for (int round = 1; ; round++) {
                HeldMinutes minutes = new HeldMinutes();
                MinuteVisitor visitor = query.visitor();
                ReportResult result = answers.reader(
                                visitor == null ? query : query.minuteByMinute(minutes), changesOf(counters, query))
                        .answer();
                Map<String, Lease> leases =
                        store.leases(name + "@").stream().collect(Collectors.toMap(Lease::name, lease -> lease));
                List<UnsavedAnswer> sound = counters.stream()
                        .filter(counter -> isSound(counter, leases))
                        .toList();
                if (sound.size() == counters.size()) {
                    if (visitor != null) {
                        minutes.showTo(visitor);
                    }
                    return withAbsentees(query, result, sound, leases);
                }
                counters = round < ROUNDS ? ask(query) : sound;
            }
        } catch (StoreException e) {
            return answers.withoutStore(query, changesOf(withoutOverlap(counters), query), e);
        }
    }

    private List<UnsavedAnswer> ask(ReportQuery query) {
        // An answer may be widened to whole hours.
        byte[] question = UnsavedQuestion.newBuilder()
                .setAnalyzer(name)
                .setReceivedByMillis(LocalReport.receivedBy(query))
                .addAllDomains(ReportReader.domainsOf(query))
                .setFromMillis(Resolution.HOUR.floor(query.fromMillis()))
                .setToMillis(Resolution.HOUR.ceil(query.toMillis()))
                .build()
                .toByteArray();
        List<UnsavedAnswer> counters = new ArrayList<>();
        for (byte[] answer : owners.unsaved(question)) {
            try {
                counters.add(UnsavedAnswer.parseFrom(answer));
            } catch (InvalidProtocolBufferException e) {
                throw new UncheckedIOException(e);
            }
        }
        return counters;
    }

    private UnsavedChanges<C> changesOf(List<UnsavedAnswer> counters, ReportQuery query) {
        List<String> domains = ReportReader.domainsOf(query);
        return (scope, action) -> counters.forEach(counter -> counter.getChangesList().stream()
                .filter(change -> domains.get(change.getDomain()).equals(scope.domain()))
                .forEach(change -> action.accept(new CellChange<>(
                        domains.get(change.getDomain()),
                        change.getHost(),
                        change.getSubjectList(),
                        change.getMinuteMillis(),
                        answers.shape().readCell(new ByteSource(change.getCell().toByteArray())),
                        change.getFolded(),
                        false,
                        true))));
    }

    /** A later commit does no harm where there were no changes to count twice. */
    private boolean isSound(UnsavedAnswer counter, Map<String, Lease> leases) {
        return counter.getLeasesMap().entrySet().stream().allMatch(held -> {
            Lease stored = leases.get(PartitionLog.leaseName(name, held.getKey()));
            return stored != null
                    && stored.fence() == held.getValue().getFence()
                    && (stored.sequence() == held.getValue().getSequence() || counter.getChangesCount() == 0);
        });
    }

    /** With no store to say which of two servers owns a partition, only the first is believed. */
    private static List<UnsavedAnswer> withoutOverlap(List<UnsavedAnswer> counters) {
        Set<Integer> seen = new HashSet<>();
        List<UnsavedAnswer> apart = new ArrayList<>();
        for (UnsavedAnswer counter : counters) {
            if (Collections.disjoint(seen, counter.getLeasesMap().keySet())) {
                seen.addAll(counter.getLeasesMap().keySet());
                apart.add(counter);
            }
        }
        return apart;
    }

    /** A partition whose owner does not answer is described by its last checkpoint. */
    private ReportResult withAbsentees(
            ReportQuery query, ReportResult result, List<UnsavedAnswer> present, Map<String, Lease> leases) {
        List<UnsavedAnswer> counters = new ArrayList<>(present);
        int partitions = owners.partitions();
        int lacking = 0;
        for (int partition = 0; partition < partitions; partition++) {
            int number = partition;
            if (present.stream().noneMatch(counter -> counter.containsLeases(number))) {
                Lease lease = leases.get(PartitionLog.leaseName(name, number));
                Checkpoint saved =
                        lease == null ? new Checkpoint(LogPosition.BEGINNING, List.of()) : Checkpoint.of(lease);
                counters.add(UnsavedAnswer.newBuilder()
                        .addAllIncidents(saved.incidents())
                        .setMayHaveBeenFolded(true)
                        .build());
                // Trees seldom come over an hour late, and older ranges should not all be cast into doubt.
                long savedMillis = PartitionLog.millisOf(saved.position().nextOffset(number));
                lacking += result.toMillis() > savedMillis - Resolution.HOUR.millis() ? 1 : 0;
            }
        }
        return answers.withCaveats(query, result, counters)
                .withCaveats(
                        lacking == 0
                                ? List.of()
                                : List.of(
                                        new Caveat(
                                                Caveat.Reason.UNREACHABLE,
                                                "No server answers for " + lacking + " of the " + partitions
                                                        + " partitions, so their calls since the last checkpoint are missing until one takes over.")));
    }
}
