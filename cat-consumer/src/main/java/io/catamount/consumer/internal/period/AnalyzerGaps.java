package io.catamount.consumer.internal.period;

import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The times at which one analyzer's report may lack calls. They are saved with its checkpoints. Safe for any thread. */
public final class AnalyzerGaps {
    private static final int MAX_INCIDENTS = 500;
    private static final long JOIN_MILLIS = Resolution.MINUTE.millis();

    private final List<IncidentRecord> records;

    public AnalyzerGaps(List<IncidentRecord> saved) {
        // A server that takes over several partitions brings their lists together.
        records = new ArrayList<>(saved.subList(0, Math.min(saved.size(), MAX_INCIDENTS)));
        saved.stream().skip(MAX_INCIDENTS).forEach(this::add);
    }

    /** Both ends of the incident's range are included. */
    public synchronized void add(IncidentRecord incident) {
        // Past the bound, an incident widens an earlier one of its kind: less precise, but never forgotten.
        boolean full = records.size() >= MAX_INCIDENTS;
        for (int i = records.size() - 1; i >= 0; i--) {
            IncidentRecord known = records.get(i);
            boolean near = known.getDomain().equals(incident.getDomain())
                    && overlaps(known, incident.getFromMillis() - JOIN_MILLIS, incident.getToMillis() + JOIN_MILLIS);
            if (known.getKind() == incident.getKind() && (near || full)) {
                records.set(i, join(known, incident));
                return;
            }
        }
        records.add(incident);
    }

    public synchronized List<IncidentRecord> touching(long fromMillis, long toMillis) {
        return records.stream()
                .filter(record -> overlaps(record, fromMillis, toMillis))
                .toList();
    }

    public synchronized List<IncidentRecord> all() {
        return List.copyOf(records);
    }

    public synchronized long treesSetAside() {
        return records.stream()
                .filter(record -> record.getKind() == IncidentRecord.Kind.SET_ASIDE)
                .mapToLong(IncidentRecord::getTrees)
                .sum();
    }

    /** One caveat for each kind of incident that touches the range. */
    public synchronized List<Caveat> caveats(
            Predicate<String> domains, boolean mayHaveBeenFolded, long fromMillis, long toMillis) {
        Map<IncidentRecord.Kind, IncidentRecord> byKind = new EnumMap<>(IncidentRecord.Kind.class);
        for (IncidentRecord record : records) {
            boolean touchesDomain = record.getKind() == IncidentRecord.Kind.TOO_MANY_DOMAINS
                    ? mayHaveBeenFolded
                    : record.getDomain().isEmpty() || domains.test(record.getDomain());
            if (touchesDomain && overlaps(record, fromMillis, toMillis)) {
                byKind.merge(record.getKind(), record, AnalyzerGaps::join);
            }
        }
        return byKind.values().stream().map(AnalyzerGaps::explain).toList();
    }

    private static Caveat explain(IncidentRecord record) {
        return switch (record.getKind()) {
            case SET_ASIDE, UNRECOGNIZED ->
                new Caveat(
                        Caveat.Reason.SET_ASIDE,
                        "The analyzer failed on " + record.getTrees() + " trees. The first was " + record.getDetail());
            case DAMAGED_LOG ->
                new Caveat(
                        Caveat.Reason.DAMAGED_LOG,
                        record.getTrees() + " trees, of any domain, were in a damaged or removed part of the log.");
            case ADDED_LATER ->
                new Caveat(
                        Caveat.Reason.EXPIRED,
                        "This analyzer was added later, and has seen only the trees received since "
                                + Instant.ofEpochMilli(record.getToMillis()) + ".");
            case CLIENT_DROP ->
                new Caveat(
                        Caveat.Reason.CLIENT_DROPS,
                        "Clients that ran out of room, or closed before they were answered, gave up "
                                + record.getTrees()
                                + " calls or metric values from the minute of "
                                + Instant.ofEpochMilli(record.getFromMillis()) + " to that of "
                                + Instant.ofEpochMilli(record.getToMillis()) + ".");
            case TOO_MANY_DOMAINS ->
                new Caveat(
                        Caveat.Reason.CAPPED,
                        "There were more domains than the cap allows. The newest were counted under the domain "
                                + ReportLimits.OVERFLOW + ".");
        };
    }

    private static boolean overlaps(IncidentRecord record, long fromMillis, long toMillis) {
        return record.getFromMillis() < toMillis && record.getToMillis() >= fromMillis;
    }

    private static IncidentRecord join(IncidentRecord first, IncidentRecord second) {
        return first.toBuilder()
                .setDomain(first.getDomain().equals(second.getDomain()) ? first.getDomain() : "")
                .setFromMillis(Math.min(first.getFromMillis(), second.getFromMillis()))
                .setToMillis(Math.max(first.getToMillis(), second.getToMillis()))
                .setTrees(first.getTrees() + second.getTrees())
                .build();
    }
}
