package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.CodeMap;
import io.catamount.consumer.internal.records.Recorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts records into the cells of some reports, one instance at a time. It finds a kind's cells once for each minute. For one run. */
final class RecordReplay implements RecordCodec.Visitor {
    private static final long MINUTE_MILLIS = 60_000;
    private static final int RECENT_GROUPS = 1_024;

    private final CallKind[] kinds;
    private final KindSubjects subjects;
    private final @Nullable SlowCallDetector slow;
    private final CodeMap places = new CodeMap();

    /** By the low bits of a kind's number, its last group. Most records need no other lookup. */
    private final @Nullable Group[] recent = new Group[RECENT_GROUPS];

    /** The instance's cells so far, by minute and subject. Those that are not wanted are null. */
    private final List<@Nullable Destination<?>> cells = new ArrayList<>();

    private final CodeMap cellPlaces = new CodeMap();
    private String host = "";
    private Group[] groups = new Group[64];
    private int groupCount;
    private long minuteMillis = Long.MIN_VALUE;
    private long minuteCode;

    /** One report's cell. */
    private record Destination<C extends Cell<C>>(CallReport<C> report, C cell) {
        void add(CallRecord record) {
            report.add(cell, record);
        }

        void add(CallKind kind, TimedTotals totals) {
            report.add(cell, kind, totals);
        }
    }

    /** The records of one kind and minute. Only transactions that some report wants have totals. */
    @SuppressWarnings("ArrayRecordComponent") // Groups are never compared.
    private record Group(
            long code,
            CallKind kind,
            Destination<?>[] destinations,
            @Nullable TimedTotals totals,
            @Nullable SlowCallDetector slow) {}

    RecordReplay(CallKind[] kinds, String version, List<? extends Recorder.Target<?>> targets) {
        this.kinds = kinds;
        subjects = new KindSubjects(kinds, version, targets);
        // The reports that count slow calls have the same thresholds.
        slow = targets.stream()
                .map(target -> KindSubjects.reportOf(target).newSlowCallDetector())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    void beginInstance(String nextHost) {
        host = nextHost;
        subjects.forgetIfMany();
        places.clear();
        cellPlaces.clear();
        cells.clear();
        Arrays.fill(recent, null);
        groupCount = 0;
    }

    @Override
    public void visit(int kind, CallRecord record) {
        if (record.millis < minuteMillis || record.millis >= minuteMillis + MINUTE_MILLIS) {
            long minute = Math.floorDiv(record.millis, MINUTE_MILLIS);
            minuteMillis = minute * MINUTE_MILLIS;
            minuteCode = minute << Integer.SIZE;
        }
        Group group = recent[kind & (RECENT_GROUPS - 1)];
        if (group == null || group.code != (minuteCode | kind)) {
            int place = places.get(minuteCode | kind);
            group = place != CodeMap.ABSENT ? groups[place] : newGroup(kind);
            recent[kind & (RECENT_GROUPS - 1)] = group;
        }
        if (group.totals != null) {
            group.totals.add(record, group.kind.role(), group.slow);
        } else {
            for (Destination<?> destination : group.destinations) {
                destination.add(record);
            }
        }
    }

    private Group newGroup(int number) {
        CallKind kind = kinds[number];
        KindSubjects.Subject<?>[] counting = subjects.of(number);
        Destination<?>[] found = new Destination<?>[counting.length];
        int count = 0;
        boolean judged = false;
        for (KindSubjects.Subject<?> subject : counting) {
            Destination<?> destination = destinationOf(subject);
            if (destination != null) {
                found[count++] = destination;
                judged |= destination.report.thresholds() != null;
            }
        }
        boolean timed = count > 0 && (kind.sort() == CallKind.Sort.TRANSACTION || kind.sort() == CallKind.Sort.JOINED);
        if (groupCount == groups.length) {
            groups = Arrays.copyOf(groups, 2 * groupCount);
        }
        places.add(minuteCode | number, groupCount);
        groups[groupCount] = new Group(
                minuteCode | number,
                kind,
                count == found.length ? found : Arrays.copyOf(found, count),
                timed ? new TimedTotals() : null,
                judged ? slow : null);
        return groups[groupCount++];
    }

    private <C extends Cell<C>> @Nullable Destination<?> destinationOf(KindSubjects.Subject<C> subject) {
        int place = cellPlaces.get(minuteCode | subject.number());
        if (place != CodeMap.ABSENT) {
            return cells.get(place);
        }
        C cell = subject.target().newCell(host, minuteMillis, subject.values());
        Destination<C> added = cell == null ? null : new Destination<>(subject.report(), cell);
        cellPlaces.add(minuteCode | subject.number(), cells.size());
        cells.add(added);
        return added;
    }

    void endInstance() {
        for (int place = 0; place < groupCount; place++) {
            Group group = groups[place];
            TimedTotals totals = group.totals;
            for (int at = 0; totals != null && at < group.destinations.length; at++) {
                group.destinations[at].add(group.kind, totals);
            }
        }
    }
}
