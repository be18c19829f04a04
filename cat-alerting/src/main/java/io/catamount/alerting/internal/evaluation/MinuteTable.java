package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some minutes of one report. A row's figures are worked out only once a rule selects it. For one thread. */
final class MinuteTable implements MinuteVisitor {
    private final long firstMinute;
    private final int keyLength;
    private final boolean[] capped;
    private final @Nullable String[] doubts;
    private final Map<List<String>, @Nullable Entry[]> rows = new HashMap<>();

    /** A row, and those before it that have the same key and minute. */
    private static final class Entry {
        final Figures figures;
        final boolean lowerBound;
        final @Nullable Entry previous;

        @Nullable
        RuleMeasurement brief;

        @Nullable
        RuleMeasurement detailed;

        Entry(Figures figures, boolean lowerBound, @Nullable Entry previous) {
            this.figures = figures;
            this.lowerBound = lowerBound;
            this.previous = previous;
        }

        RuleMeasurement sample(boolean inDetail) {
            RuleMeasurement known = inDetail ? detailed : brief;
            if (known != null) {
                return known;
            }
            RuleMeasurement sample = RuleMeasurement.of(figures.describe(inDetail));
            sample.lowerBound = lowerBound;
            if (inDetail) {
                detailed = sample;
            } else {
                brief = sample;
            }
            return sample;
        }
    }

    MinuteTable(long firstMinute, int minutes, int keyLength) {
        this.firstMinute = firstMinute;
        this.keyLength = keyLength;
        capped = new boolean[minutes];
        doubts = new String[minutes];
    }

    private int indexOf(long minuteMillis) {
        return (int) (minuteMillis / MetricSource.MINUTE - firstMinute);
    }

    @Override
    public void row(long minuteMillis, List<String> key, Figures figures, boolean lowerBound) {
        @Nullable Entry[] minutes = rows.computeIfAbsent(key.subList(0, keyLength), absent -> new Entry[capped.length]);
        int index = indexOf(minuteMillis);
        // In a sum over all keys it does not matter which of them a call was filed under.
        minutes[index] = new Entry(figures, lowerBound && keyLength > 0, minutes[index]);
    }

    @Override
    public void capped(long minuteMillis) {
        capped[indexOf(minuteMillis)] = keyLength > 0;
    }

    @Override
    public void unavailable(long minuteMillis) {
        doubts[indexOf(minuteMillis)] = Caveat.Reason.EXPIRED.label();
    }

    @Override
    public void unrecorded(long minuteMillis) {
        doubts[indexOf(minuteMillis)] = Caveat.Reason.NO_RECORDS.label();
    }

    void doubt(long fromMinute, long toMinute, String reason) {
        Arrays.fill(doubts, (int) (fromMinute - firstMinute), (int) (toMinute - firstMinute), reason);
    }

    boolean isAllInDoubt(long fromMinute, long toMinute) {
        return LongStream.range(fromMinute, toMinute).allMatch(minute -> doubts[(int) (minute - firstMinute)] != null);
    }

    void clear(long fromMinute, long toMinute) {
        Arrays.fill(doubts, (int) (fromMinute - firstMinute), (int) (toMinute - firstMinute), null);
        rows.values()
                .forEach(minutes ->
                        Arrays.fill(minutes, (int) (fromMinute - firstMinute), (int) (toMinute - firstMinute), null));
    }

    /** With a null key, whether any row has calls in that minute. */
    boolean has(@Nullable List<String> key, long minute) {
        int index = (int) (minute - firstMinute);
        return (key == null ? rows.values().stream() : Stream.<@Nullable Entry[]>ofNullable(rows.get(key)))
                .anyMatch(minutes -> minutes[index] != null);
    }

    List<MetricSource.Minute> pick(RowSelector selector) {
        List<MetricSource.Minute> minutes = new ArrayList<>();
        for (int index = 0; index < capped.length; index++) {
            minutes.add(new MetricSource.Minute(new HashMap<>(2), capped[index], doubts[index]));
        }
        for (List<String> row : selector.onlyRow().map(Set::of).orElseGet(rows::keySet)) {
            List<String> key = selector.keyOf(row);
            @Nullable Entry[] entries = rows.get(row);
            for (int index = 0; key != null && entries != null && index < entries.length; index++) {
                for (Entry entry = entries[index]; entry != null; entry = entry.previous) {
                    minutes.get(index)
                            .samples()
                            .computeIfAbsent(key, absent -> new RuleMeasurement())
                            .add(entry.sample(selector.needsDistribution));
                }
            }
        }
        return minutes;
    }
}
