package io.catamount.consumer.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Slices of random calls, merged, capped, stored and projected, beside sums over the plain list of those calls. */
class ReportNodeTest {
    private static final List<Dimension> DIMENSIONS = List.of(Dimension.TYPE, Dimension.NAME, Dimension.HOST);
    private static final StoredView VIEW = new StoredView(Resolution.HOUR, DIMENSIONS, List.of());
    private static final ReportShape<Count> SHAPE =
            ReportShape.byTypeAndName(() -> new Count(0), source -> new Count(source.readVarint()));
    private static final NodeCodec<Count> CODEC = new NodeCodec<>(SHAPE);
    private static final ReportLimits TIGHT = new ReportLimits(10, 2, 4, 2, Long.MAX_VALUE);

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void slicesMergeToTheSameRowsInAnyOrder(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        List<ReportNode<Count>> slices = slices(calls, random);
        while (slices.size() > 1) {
            Collections.shuffle(slices, random);
            slices.get(0).absorb(slices.remove(1));
        }

        assertThat(rows(slices.get(0), true)).isEqualTo(counts(calls.stream()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void capsKeepTheTotalAndMarkEveryRowThatLostCalls(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        ReportNode<Count> merged = new ReportNode<>();
        for (ReportNode<Count> slice : slices(calls, random)) {
            CapTrimmer.trim(slice, DIMENSIONS, TIGHT);
            merged.absorb(CODEC.decode(CODEC.encode(slice, random.nextBoolean())));
            CapTrimmer.trim(merged, DIMENSIONS, TIGHT);
        }

        Map<List<String>, Long> truth = counts(calls.stream());
        assertThat(merged.children()).hasSize(TIGHT.types() + 1).containsKey(ReportLimits.OVERFLOW);
        assertThat(rows(merged, true).values().stream()
                        .mapToLong(count -> count)
                        .sum())
                .isEqualTo(calls.size());
        assertThat(rows(merged, false))
                .allSatisfy(
                        (key, count) -> assertThat(key.contains(ReportLimits.OVERFLOW) || count.equals(truth.get(key)))
                                .as("%s has %d of %d calls", key, count, truth.get(key))
                                .isTrue());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aProjectionOfStoredBytesSumsTheMatchingCalls(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        Map<String, String> filters = new HashMap<>();
        List<Dimension> by = new ArrayList<>();
        Stream<List<String>> matching = calls.stream();
        for (Dimension dimension : DIMENSIONS) {
            int level = DIMENSIONS.indexOf(dimension);
            if (random.nextInt(3) == 0) {
                filters.put(dimension.name(), calls.get(0).get(level));
                matching = matching.filter(
                        call -> call.get(level).equals(calls.get(0).get(level)));
            }
            if (random.nextBoolean()) {
                by.add(dimension);
            }
        }
        Projection projection = new Projection(
                filters.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, filter -> new Projection.Is(filter.getValue()))),
                by);

        ReportNode<Count> read = CODEC.decode(
                new PartCodec.Content(0, List.of(), CODEC.encode(slice(calls), random.nextBoolean())),
                VIEW,
                projection);

        assertThat(rows(projection.apply(VIEW, read), true))
                .isEqualTo(counts(matching.map(call ->
                        by.stream().map(DIMENSIONS::indexOf).map(call::get).toList())));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCheckpointStoresEachViewAsQueriesLayItOut(long seed) {
        Random random = new Random(seed);
        StoredReport<Count> report = new StoredReport<>(
                "test", SHAPE, seed % 2 == 0 ? TIGHT : ReportLimits.defaults(), new MemoryStore(), random::nextLong);
        List<CellChange<Count>> changes = calls(random).stream()
                .map(call -> new CellChange<>(
                        "shop",
                        call.get(2),
                        call.subList(0, 2),
                        random.nextInt(2) * 60_000L,
                        new Count(random.nextInt(1, 9)),
                        false,
                        true))
                .toList();
        List<ReportPart> parts = new ArrayList<>();
        PartWriter<Count> writer = new PartWriter<>(report, parts);
        changes.forEach(writer::add);
        writer.flush();

        assertThat(parts).hasSize(1 + 2 * 2);
        for (StoredView view : report.views) {
            SliceBuilder<Count> expected = new SliceBuilder<>(SHAPE, view);
            changes.forEach(expected::add);
            expected.byStart().forEach((start, slice) -> {
                CapTrimmer.trim(slice, view.dimensions(), report.limits);
                assertThat(parts)
                        .filteredOn(ReportPart::key, view.key("test", "shop", start))
                        .singleElement()
                        .satisfies(part -> assertThat(rows(report.decode(part, view), true))
                                .isEqualTo(rows(slice, true)));
            });
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPartReadsBackUnlessAnyBitAfterItsVersionIsFlipped(long seed) {
        Random random = new Random(seed);
        byte[] node = CODEC.encode(slice(calls(random)), true);
        byte[] stored = PartCodec.encode(new PartCodec.Content(seed, List.of("a", "b"), node));

        PartCodec.Content read = PartCodec.decode(part(stored));
        assertThat(read.sources()).isEqualTo(seed);
        assertThat(read.node()).isEqualTo(node);

        stored[1 + random.nextInt(stored.length - 1)] ^= (byte) (1 << random.nextInt(8));
        assertThat(PartCodec.isSound(part(stored))).isFalse();
    }

    private static ReportPart part(byte[] bytes) {
        return new ReportPart(1, VIEW.key("test", "shop", 0), bytes);
    }

    /** Each call is its type, name and host. Low numbers are the busiest, as in real traffic. */
    private static List<List<String>> calls(Random random) {
        return Stream.generate(() -> Stream.of(4, 12, 4)
                        .map(keys -> "键" + Math.min(random.nextInt(keys), random.nextInt(keys)))
                        .toList())
                .limit(600)
                .toList();
    }

    private static List<ReportNode<Count>> slices(List<List<String>> calls, Random random) {
        return calls.stream().collect(Collectors.groupingBy(call -> random.nextInt(6))).values().stream()
                .map(ReportNodeTest::slice)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static ReportNode<Count> slice(List<List<String>> calls) {
        ReportNode<Count> root = new ReportNode<>();
        calls.forEach(call ->
                root.child(call.get(0)).child(call.get(1)).child(call.get(2)).absorb(new Count(1)));
        return root;
    }

    private static Map<List<String>, Long> counts(Stream<List<String>> keys) {
        return keys.collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    }

    private static Map<List<String>, Long> rows(ReportNode<Count> node, boolean withLowerBounds) {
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

    private static final class Count implements Cell<Count> {
        private long calls;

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
