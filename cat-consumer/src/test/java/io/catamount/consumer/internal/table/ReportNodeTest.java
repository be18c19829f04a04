package io.catamount.consumer.internal.table;

import static io.catamount.consumer.internal.table.Counts.CODEC;
import static io.catamount.consumer.internal.table.Counts.DIMENSIONS;
import static io.catamount.consumer.internal.table.Counts.TIGHT;
import static io.catamount.consumer.internal.table.Counts.VIEW;
import static io.catamount.consumer.internal.table.Counts.calls;
import static io.catamount.consumer.internal.table.Counts.counts;
import static io.catamount.consumer.internal.table.Counts.rows;
import static io.catamount.consumer.internal.table.Counts.slice;
import static io.catamount.consumer.internal.table.Counts.slices;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.table.Counts.Count;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Slices of random calls, merged, capped, stored and projected, beside sums over the plain list of those calls. */
class ReportNodeTest {

    @ParameterizedTest
    @MethodSource(Counts.SEEDS)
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
    @MethodSource(Counts.SEEDS)
    void capsKeepTheTotalAndMarkEveryRowThatLostCalls(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        ReportNode<Count> merged = new ReportNode<>();
        for (ReportNode<Count> slice : slices(calls, random)) {
            CapTrimmer.trim(slice, DIMENSIONS, TIGHT);
            merged.absorb(CODEC.decode(CODEC.encode(slice, random.nextBoolean()).toByteArray()));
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
    @MethodSource(Counts.SEEDS)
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
                new PartCodec.Content(
                        0,
                        List.of(),
                        CODEC.encode(slice(calls), random.nextBoolean()).toByteArray()),
                VIEW,
                projection);

        assertThat(rows(projection.apply(VIEW, read), true))
                .isEqualTo(counts(matching.map(call ->
                        by.stream().map(DIMENSIONS::indexOf).map(call::get).toList())));
    }

    @ParameterizedTest
    @MethodSource(Counts.SEEDS)
    void aPartReadsBackUnlessAnyBitAfterItsVersionIsFlipped(long seed) {
        Random random = new Random(seed);
        ByteSink node = CODEC.encode(slice(calls(random)), true);
        byte[] stored = PartCodec.encode(seed, List.of("a", "b"), node);

        PartCodec.Content read = PartCodec.decode(part(stored));
        assertThat(read.sources()).isEqualTo(seed);
        assertThat(read.node()).isEqualTo(node.toByteArray());

        stored[1 + random.nextInt(stored.length - 1)] ^= (byte) (1 << random.nextInt(8));
        assertThat(PartCodec.isSound(part(stored))).isFalse();
    }

    private static ReportPart part(byte[] bytes) {
        return new ReportPart(1, VIEW.key("test", "shop", 0), bytes);
    }
}
