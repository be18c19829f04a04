package io.catamount.analyzers.internal.explore;

import io.catamount.analyzers.internal.caveats.CoveredRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Describes a merged {@link GroupTable}. */
final class ExplorationWriter {
    /** Of the heat map. Over a wider spread each bucket takes in more. */
    private static final int MAX_BUCKETS = 40;

    private static final double FINEST_DOUBLINGS = 0.25;

    private final GroupQuery query;
    private final GroupTable table;
    private final CoveredRange range;
    private final SpanTotals total = new SpanTotals();

    ExplorationWriter(GroupQuery query, GroupTable table, CoveredRange range) {
        this.query = query;
        this.table = table;
        this.range = range;
        total.merge(table.rest.totals);
        table.groups.values().forEach(group -> total.merge(group.totals));
    }

    Exploration write(int limit) {
        List<Exploration.Row> rows = table.groups.entrySet().stream()
                .sorted(Comparator.comparingLong(
                                (Map.Entry<List<String>, GroupTable.Group> entry) -> -entry.getValue().totals.count)
                        .thenComparing(entry -> entry.getKey().toString()))
                .limit(limit)
                .map(entry -> rowOf(entry.getKey(), entry.getValue()))
                .toList();
        long[] bounds = boundsMicros();
        return new Exploration(
                range,
                query.by(),
                rows,
                table.groups.size(),
                total.figures(),
                seriesOf(table.overTime, bounds),
                LongStream.of(bounds)
                        .mapToObj(micros -> (double) micros / 1_000)
                        .toList());
    }

    private Exploration.Row rowOf(List<String> values, GroupTable.Group group) {
        Map<String, @Nullable String> key = new LinkedHashMap<>();
        IntStream.range(0, values.size()).forEach(place -> key.put(query.by().get(place), orNull(values.get(place))));
        return new Exploration.Row(
                key,
                group.totals.figures(),
                orNull(group.slowestTraceId),
                orNull(group.failedTraceId),
                query.seriesInRows() ? seriesOf(group, new long[0]) : List.of());
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private long[] boundsMicros() {
        if (query.stepStarts().isEmpty() || total.count == 0) {
            return new long[0];
        }
        double least = Math.floor(log2((double) total.minMicros));
        double spread = log2((double) total.maxMicros + 1) - least;
        double width = FINEST_DOUBLINGS * Math.max(1, Math.ceil(spread / FINEST_DOUBLINGS / MAX_BUCKETS));
        return IntStream.rangeClosed(0, (int) (spread / width) + 1)
                .mapToLong(bucket ->
                        bucket == 0 && total.minMicros == 0 ? 0 : (long) Math.ceil(Math.pow(2, least + bucket * width)))
                .distinct()
                .toArray();
    }

    private static double log2(double micros) {
        return Math.log(Math.max(1, micros)) / Math.log(2);
    }

    /** A step that the scan did not reach has no point, as one of zeros would pass for a quiet time. */
    private List<Exploration.Point> seriesOf(GroupTable.Group group, long[] bounds) {
        List<Exploration.Point> points = new ArrayList<>();
        List<Long> starts = query.stepStarts();
        for (int step = 0; step < starts.size(); step++) {
            if (step + 1 == starts.size() || starts.get(step + 1) > range.fromMillis()) {
                SpanTotals totals = group.byStep.getOrDefault(step, new SpanTotals());
                points.add(new Exploration.Point(starts.get(step), totals.figures(), bucketsOf(totals, bounds)));
            }
        }
        return points;
    }

    private static List<Long> bucketsOf(SpanTotals totals, long[] bounds) {
        long[] counts = new long[Math.max(0, bounds.length - 1)];
        if (counts.length > 0) {
            totals.micros.forEachBucket((middle, count) -> {
                int place = Arrays.binarySearch(bounds, middle);
                counts[Math.max(0, Math.min(counts.length - 1, place >= 0 ? place : -place - 2))] += count;
            });
        }
        return LongStream.of(counts).boxed().toList();
    }
}
