package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A report of plain counts, and random calls for it. */
public final class Counts {
    static final List<Dimension> DIMENSIONS = List.of(Dimension.TYPE, Dimension.NAME, Dimension.HOST);
    static final StoredView VIEW = new StoredView(Resolution.HOUR, DIMENSIONS, List.of());
    public static final ReportShape<Count> SHAPE =
            ReportShape.byTypeAndName(() -> new Count(0), source -> new Count(source.readVarint()));
    static final NodeCodec<Count> CODEC = new NodeCodec<>(SHAPE);
    static final ReportLimits TIGHT = new ReportLimits(10, 2, 4, 2, Long.MAX_VALUE);

    static final String SEEDS = "io.catamount.consumer.internal.table.Counts#seeds";

    private Counts() {}

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    /** Each call is its type, name and host. Low numbers are the busiest, as in real traffic. */
    static List<List<String>> calls(Random random) {
        return Stream.generate(() -> Stream.of(4, 12, 4)
                        .map(keys -> "键" + Math.min(random.nextInt(keys), random.nextInt(keys)))
                        .toList())
                .limit(600)
                .toList();
    }

    static List<ReportNode<Count>> slices(List<List<String>> calls, Random random) {
        return calls.stream().collect(Collectors.groupingBy(call -> random.nextInt(6))).values().stream()
                .map(Counts::slice)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    static ReportNode<Count> slice(List<List<String>> calls) {
        ReportNode<Count> root = new ReportNode<>();
        calls.forEach(call ->
                root.child(call.get(0)).child(call.get(1)).child(call.get(2)).absorb(new Count(1)));
        return root;
    }

    static Map<List<String>, Long> counts(Stream<List<String>> keys) {
        return keys.collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    }

    static Map<List<String>, Long> rows(ReportNode<Count> node, boolean withLowerBounds) {
        Map<List<String>, Long> rows = new HashMap<>();
        if (withLowerBounds || !node.lowerBound) {
            if (node.cell != null) {
                rows.put(List.of(), node.cell.calls);
            }
            node.children()
                    .forEach((key, child) -> rows(child, withLowerBounds)
                            .forEach((rest, count) -> rows.put(
                                    Stream.concat(Stream.of(key), rest.stream()).toList(), count)));
        }
        return rows;
    }

    public static final class Count implements Cell<Count> {
        long calls;

        Count(long calls) {
            this.calls = calls;
        }

        @Override
        public void merge(Count other) {
            calls += other.calls;
        }

        @Override
        public void writeTo(ByteSink sink) {
            sink.writeVarint(calls);
        }

        @Override
        public long calls() {
            return calls;
        }

        @Override
        public void describe(Map<String, Object> row, double seconds) {
            row.put("count", calls);
        }
    }
}
