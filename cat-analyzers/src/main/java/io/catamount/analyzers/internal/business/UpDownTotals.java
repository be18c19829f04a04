package io.catamount.analyzers.internal.business;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The total of an up-down counter over its series, such as the lengths of all instances' queues, minute by minute. For one thread. */
final class UpDownTotals {
    private static final long MINUTE = 60_000;

    /** A series that is further than this behind the newest has ended. Exporters send once a minute by default. */
    private static final long ALIVE_MILLIS = 90_000;

    private static final int MAX_SERIES = 100_000;

    /** Sorted, with each one's total at the same place. Arrays, as a long range has many. */
    private long[] minutes = {};

    private double[] totals = {};
    private final Map<Long, Reading> latest = new HashMap<>();
    private long newestMillis;

    private record Reading(long millis, double level) {
        Reading orLater(Reading other) {
            return other.millis > millis || (other.millis == millis && other.level > level) ? other : this;
        }
    }

    /** The change is what this reading adds to its series' earlier ones in the minute. */
    void record(long millis, long series, double level, double change) {
        add(new long[] {millis / MINUTE}, new double[] {change});
        offer(series, new Reading(millis, level));
    }

    void merge(UpDownTotals other) {
        add(other.minutes, other.totals);
        other.latest.forEach(this::offer);
    }

    private void offer(long series, Reading reading) {
        if (reading.millis / MINUTE > newestMillis / MINUTE) {
            latest.values().removeIf(old -> reading.millis - old.millis > ALIVE_MILLIS);
        }
        newestMillis = Math.max(newestMillis, reading.millis);
        if (newestMillis - reading.millis <= ALIVE_MILLIS) {
            latest.merge(series, reading, Reading::orLater);
        }
    }

    private void add(long[] otherMinutes, double[] otherTotals) {
        long[] allMinutes = new long[minutes.length + otherMinutes.length];
        double[] allTotals = new double[allMinutes.length];
        int size = 0;
        for (int own = 0, other = 0; own < minutes.length || other < otherMinutes.length; size++) {
            long next = Math.min(
                    own < minutes.length ? minutes[own] : Long.MAX_VALUE,
                    other < otherMinutes.length ? otherMinutes[other] : Long.MAX_VALUE);
            allMinutes[size] = next;
            allTotals[size] += own < minutes.length && minutes[own] == next ? totals[own++] : 0;
            allTotals[size] += other < otherMinutes.length && otherMinutes[other] == next ? otherTotals[other++] : 0;
        }
        minutes = Arrays.copyOf(allMinutes, size);
        totals = Arrays.copyOf(allTotals, size);
    }

    /** {@code last} and {@code sum} are the present total. The other figures are over the minutes' totals. */
    void describe(Map<String, @Nullable Object> row) {
        double now = GaugeReadings.tidy(
                alive().mapToDouble(series -> series.getValue().level).sum());
        // The newest minute may lack the series that have yet to report.
        double[] whole = totals.clone();
        whole[whole.length - 1] = now;
        DoubleSummaryStatistics spread = Arrays.stream(whole).summaryStatistics();
        row.put("count", spread.getCount());
        row.put("sum", now);
        row.put("mean", GaugeReadings.tidy(spread.getAverage()));
        row.put("min", GaugeReadings.tidy(spread.getMin()));
        row.put("max", GaugeReadings.tidy(spread.getMax()));
        row.put("last", now);
    }

    private Stream<Map.Entry<Long, Reading>> alive() {
        return latest.entrySet().stream()
                .filter(series -> newestMillis - series.getValue().millis <= ALIVE_MILLIS)
                .sorted(Map.Entry.comparingByKey());
    }

    void writeTo(ByteSink sink) {
        sink.writeVarint(minutes.length);
        for (int place = 0; place < minutes.length; place++) {
            sink.writeVarint(minutes[place] - (place == 0 ? 0 : minutes[place - 1]));
            sink.writeDouble(totals[place]);
        }
        List<Map.Entry<Long, Reading>> kept = alive().limit(MAX_SERIES).toList();
        sink.writeVarint(kept.size());
        for (Map.Entry<Long, Reading> series : kept) {
            sink.writeLong(series.getKey());
            sink.writeVarint(series.getValue().millis);
            sink.writeDouble(series.getValue().level);
        }
    }

    static UpDownTotals readFrom(ByteSource source) {
        UpDownTotals read = new UpDownTotals();
        read.minutes = new long[source.readBelow(source.remaining())];
        read.totals = new double[read.minutes.length];
        for (int place = 0; place < read.minutes.length; place++) {
            read.minutes[place] = source.readVarint() + (place == 0 ? 0 : read.minutes[place - 1]);
            read.totals[place] = source.readDouble();
        }
        for (int left = source.readBelow(MAX_SERIES + 1); left > 0; left--) {
            read.offer(source.readLong(), new Reading(source.readVarint(), source.readDouble()));
        }
        return read;
    }
}
