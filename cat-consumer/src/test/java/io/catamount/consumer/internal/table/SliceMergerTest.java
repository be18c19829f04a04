package io.catamount.consumer.internal.table;

import static io.catamount.consumer.internal.table.Counts.CODEC;
import static io.catamount.consumer.internal.table.Counts.DIMENSIONS;
import static io.catamount.consumer.internal.table.Counts.SHAPE;
import static io.catamount.consumer.internal.table.Counts.TIGHT;
import static io.catamount.consumer.internal.table.Counts.VIEW;
import static io.catamount.consumer.internal.table.Counts.calls;
import static io.catamount.consumer.internal.table.Counts.counts;
import static io.catamount.consumer.internal.table.Counts.rows;
import static io.catamount.consumer.internal.table.Counts.slice;
import static io.catamount.consumer.internal.table.Counts.slices;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.internal.table.Counts.Count;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SliceMergerTest {
    private static final SliceKey HOUR = VIEW.key("test", "shop", 0);
    private static final ReportLimits ROOMY = ReportLimits.defaults();

    private final AtomicLong ids = new AtomicLong();
    private final List<SliceKey> damaged = new ArrayList<>();

    @ParameterizedTest
    @MethodSource(Counts.SEEDS)
    void partsMergeToTheRowsAndSubtotalsOfTheirCalls(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        // The smaller heap holds the merged slice, but not the rows of all its parts at once.
        StoredReport<Count> report = report(seed % 2 == 0 ? ROOMY : new ReportLimits(10, 100, 100, 100, 130_000));
        List<ReportPart> parts = slices(calls, random).stream()
                .map(slice -> report.toPart(HOUR, VIEW, slice, random.nextBoolean(), 0))
                .toList();
        SliceMerger<Count> merger = new SliceMerger<>(report, VIEW, damaged::add);

        ReportPart merged = merger.merge(HOUR, parts::forEach);

        assertThat(merger.ids).isEqualTo(parts.stream().map(ReportPart::id).toList());
        assertThat(rows(report.decode(merged, VIEW), false)).isEqualTo(counts(calls.stream()));
        for (int depth = 0; depth < DIMENSIONS.size(); depth++) {
            int levels = depth;
            Projection projection = new Projection(Map.of(), DIMENSIONS.subList(0, depth));
            assertThat(rows(projection.apply(VIEW, CODEC.decode(PartCodec.decode(merged), VIEW, projection)), false))
                    .isEqualTo(counts(calls.stream().map(call -> call.subList(0, levels))));
        }
        assertThat(CODEC.decode(PartCodec.decode(merged), VIEW, Projection.NONE).children())
                .as("what a total needs to read")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource(Counts.SEEDS)
    void marksSurviveAndCapsHold(long seed) {
        Random random = new Random(seed);
        List<List<String>> calls = calls(random);
        List<ReportPart> parts = slices(calls, random).stream()
                .map(slice -> report(random.nextInt(4) == 0 ? TIGHT : ROOMY).toPart(HOUR, VIEW, slice, false, 0))
                .toList();
        ReportLimits limits = seed % 2 == 0 ? TIGHT : ROOMY;

        ReportNode<Count> merged = report(limits)
                .decode(new SliceMerger<>(report(limits), VIEW, damaged::add).merge(HOUR, parts::forEach), VIEW);

        Map<List<String>, Long> truth = counts(calls.stream());
        assertThat(merged.children()).hasSizeLessThanOrEqualTo(limits.types() + 1);
        assertThat(rows(merged, true).values().stream()
                        .mapToLong(count -> count)
                        .sum())
                .isEqualTo(calls.size());
        rows(merged, false)
                .forEach((key, count) -> assertThat(key.contains(ReportLimits.OVERFLOW) || count.equals(truth.get(key)))
                        .as("%s has %d of %d calls", key, count, truth.get(key))
                        .isTrue());
    }

    @ParameterizedTest
    @EnumSource(Resolution.class)
    void aPartWithAnUnreadableCellIsLeftOutAndSpoilsNoOther(Resolution resolution) {
        StoredReport<Count> report = report(ROOMY);
        StoredView view = new StoredView(resolution, DIMENSIONS, List.of());
        SliceKey key = view.key("test", "shop", 0);
        ByteSink node = CODEC.encode(slice(List.of(List.of("SQL", "x", "h"))), false);
        // The cell's one byte comes before the leaf's count of children. With this bit it runs on past its end.
        node.array()[node.size() - 2] |= (byte) 0x80;
        ReportPart sound = report.toPart(key, VIEW, slice(List.of(List.of("URL", "/a", "h"))), false, 0);
        SliceMerger<Count> merger = new SliceMerger<>(report, view, damaged::add);

        ReportPart merged = merger.merge(key, List.of(sound, report.toPart(key, VIEW, node, 0))::forEach);

        assertThat(merger.ids).containsExactly(sound.id());
        assertThat(damaged).containsExactly(key);
        assertThat(rows(report.decode(merged, VIEW), false)).isEqualTo(Map.of(List.of("URL", "/a", "h"), 1L));
        assertThat(PartCodec.decode(merged).sources())
                .isEqualTo(resolution == Resolution.DAY ? PartsFingerprint.of(sound.id()) : 0);
    }

    private StoredReport<Count> report(ReportLimits limits) {
        return new StoredReport<>("test", SHAPE, limits, new MemoryStore(), ids::incrementAndGet);
    }
}
