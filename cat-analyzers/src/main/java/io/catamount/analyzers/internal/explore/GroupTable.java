package io.catamount.analyzers.internal.explore;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Totals by the values of some keys, in bounded memory. When it is full its quietest groups fold into one, so a value that becomes
 * busy later still gets a row, and the sum of all stays exact. For one thread.
 */
final class GroupTable {
    /** A group takes one cell, and one more for each step of its series that has spans. */
    private static final int MAX_CELLS = 40_000;

    private static final int MAX_GROUPS = 10_000;

    /** One combination of values. */
    static final class Group {
        final SpanTotals totals = new SpanTotals();
        final Map<Integer, SpanTotals> byStep = new HashMap<>(0);
        String slowestTraceId = "";
        String failedTraceId = "";

        SpanTotals at(int step) {
            return byStep.computeIfAbsent(step, absent -> new SpanTotals());
        }

        void merge(Group other) {
            slowestTraceId = other.totals.maxMicros > totals.maxMicros ? other.slowestTraceId : slowestTraceId;
            failedTraceId = failedTraceId.isEmpty() ? other.failedTraceId : failedTraceId;
            totals.merge(other.totals);
            other.byStep.forEach((step, point) -> at(step).merge(point));
        }

        void writeTo(ByteSink sink) {
            sink.writeString(slowestTraceId);
            sink.writeString(failedTraceId);
            totals.writeTo(sink);
            sink.writeVarint(byStep.size());
            byStep.forEach((step, point) -> {
                sink.writeVarint(step);
                point.writeTo(sink);
            });
        }

        static Group readFrom(ByteSource source) {
            Group group = new Group();
            group.slowestTraceId = source.readString();
            group.failedTraceId = source.readString();
            group.totals.merge(new SpanTotals(source));
            for (long left = source.readVarint(); left > 0; left--) {
                group.byStep.put(source.readBelow(Integer.MAX_VALUE), new SpanTotals(source));
            }
            return group;
        }
    }

    final Map<List<String>, Group> groups = new HashMap<>();

    /** The groups that were folded. */
    final Group rest = new Group();

    /** The series of all spans. Its own totals are not kept. */
    final Group overTime = new Group();

    /** No row lacks more spans than this. */
    long mostMissing;

    Group groupOf(List<String> values) {
        return groups.computeIfAbsent(values, absent -> new Group());
    }

    /** Call it between blocks, as it makes the groups that were handed out stale. */
    void trim(boolean hasSeries) {
        if (groups.size() <= MAX_GROUPS
                && (!hasSeries
                        || groups.values().stream()
                                        .mapToInt(group -> 1 + group.byStep.size())
                                        .sum()
                                <= MAX_CELLS)) {
            return;
        }
        int kept = 0;
        int cells = 0;
        long busiestFolded = 0;
        for (Map.Entry<List<String>, Group> entry : busiestFirst()) {
            cells += 1 + entry.getValue().byStep.size();
            if (++kept > MAX_GROUPS / 2 || cells > MAX_CELLS / 2) {
                busiestFolded = Math.max(busiestFolded, entry.getValue().totals.count);
                rest.merge(entry.getValue());
                groups.remove(entry.getKey());
            }
        }
        mostMissing += busiestFolded;
    }

    List<Map.Entry<List<String>, Group>> busiestFirst() {
        return groups.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().totals.count))
                .toList();
    }

    byte[] toBytes() {
        ByteSink sink = new ByteSink();
        sink.writeVarint(mostMissing);
        rest.writeTo(sink);
        overTime.writeTo(sink);
        groups.forEach((values, group) -> {
            sink.writeVarint(values.size());
            values.forEach(sink::writeString);
            group.writeTo(sink);
        });
        return sink.toByteArray();
    }

    /** Takes what {@link #toBytes} gave. The function may change each group's values. */
    void merge(byte[] table, UnaryOperator<List<String>> renaming) {
        ByteSource source = new ByteSource(table);
        mostMissing += source.readVarint();
        rest.merge(Group.readFrom(source));
        overTime.merge(Group.readFrom(source));
        while (source.remaining() > 0) {
            List<String> values = Stream.generate(source::readString)
                    .limit(source.readVarint())
                    .toList();
            groupOf(renaming.apply(values)).merge(Group.readFrom(source));
        }
        trim(true);
    }
}
