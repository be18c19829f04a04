package io.catamount.consumer.internal.table;

import static io.catamount.consumer.internal.table.Counts.SHAPE;
import static io.catamount.consumer.internal.table.Counts.TIGHT;
import static io.catamount.consumer.internal.table.Counts.calls;
import static io.catamount.consumer.internal.table.Counts.rows;
import static io.catamount.consumer.internal.table.Counts.slice;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.table.Counts.Count;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.ReportPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PartWriterTest {

    @ParameterizedTest
    @MethodSource(Counts.SEEDS)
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
                        true,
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
    @MethodSource(Counts.SEEDS)
    void eachDomainGetsItsOwnChangesItsCopiesAndItsFoldedOnesWheneverItIsFlushed(long seed) {
        Random random = new Random(seed);
        ReportShape<Count> shape = seed % 2 == 0 ? SHAPE : SHAPE.withoutHostsInCopies();
        StoredReport<Count> report =
                new StoredReport<>("test", shape, ReportLimits.defaults(), new MemoryStore(), random::nextLong);
        List<ReportPart> parts = new ArrayList<>();
        PartWriter<Count> writer = new PartWriter<>(report, parts);
        Map<List<Object>, Long> expected = new HashMap<>();
        for (List<String> call : calls(random)) {
            boolean folded = random.nextInt(50) == 0;
            CellChange<Count> own = new CellChange<>(
                    "shop" + random.nextInt(2),
                    call.get(2),
                    List.of(call.get(0), folded ? ReportLimits.OVERFLOW : call.get(1)),
                    (seed << 32) * 3_600_000 + random.nextInt(58, 62) * 60_000L,
                    new Count(random.nextInt(1, 9)),
                    folded,
                    true,
                    random.nextBoolean());
            for (CellChange<Count> change : List.of(
                    own,
                    own.under(
                            "shop" + random.nextInt(3),
                            shape.hasHostsInCopies() ? own.host() : ReportShape.ALL_HOSTS))) {
                writer.add(change);
                for (StoredView view : report.views) {
                    expected.merge(
                            List.of(
                                    view.key(
                                            "test",
                                            change.domain(),
                                            view.resolution().floor(change.minuteMillis())),
                                    IntStream.of(view.placesIn(shape))
                                            .mapToObj(change::value)
                                            .toList()),
                            change.cell().calls,
                            Long::sum);
                }
            }
            // The task goes on to use a cell of its own, as for a query.
            own.cell().calls += own.replayed() ? 0 : 1_000;
            if (random.nextInt(200) == 0) {
                writer.flush();
            }
        }
        writer.flush();

        Map<List<Object>, Long> stored = new HashMap<>();
        for (ReportPart part : parts) {
            StoredView view = report.views.stream()
                    .filter(one -> one.name().equals(part.key().view()))
                    .findFirst()
                    .orElseThrow();
            ReportNode<Count> slice = report.decode(part, view);
            Map<List<String>, Long> rows = rows(slice, true);
            rows.forEach((key, count) -> stored.merge(List.of(part.key(), key), count, Long::sum));
            assertThat(slice.isMarked())
                    .isEqualTo(rows.keySet().stream().anyMatch(key -> key.contains(ReportLimits.OVERFLOW)));
        }
        assertThat(stored).isEqualTo(expected);
        assertThat(writer.heldBytes()).isZero();
    }
}
