package io.catamount.analyzers.internal.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.history.GivenPercentiles;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.table.ImportMarks;
import io.catamount.consumer.internal.table.ImportWriter;
import io.catamount.consumer.internal.table.PartCompactor;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ImportedTransactionsTest {
    private static final long DAY = Instant.parse("2026-03-09T00:00:00Z").toEpochMilli();
    private static final long DAY_MILLIS = Resolution.DAY.millis();
    private static final long HOUR_MILLIS = Resolution.HOUR.millis();
    private static final GivenPercentiles OF_TYPE =
            new GivenPercentiles(1, 30, List.of(1_500L, 2_500L, 3_500L, 4_500L, 5_500L, 6_500L));

    private final TransactionAnalyzer definition = new TransactionAnalyzer();
    private final Store store = new MemoryStore();
    private final ManualClock clock = new ManualClock(DAY + 2 * DAY_MILLIS);
    private final StoredReport<TransactionCell> report = new StoredReport<>(
            "transaction", definition.shape(), ReportLimits.defaults(), store, new AtomicLong()::incrementAndGet);

    private static ImportedCalls calls(long count, List<Long> curve, List<GivenPercentiles> given) {
        return new ImportedCalls(count, 0, count * 2_000, 0, 1_000, 9_000_000, curve, given, Map.of(), DAY, DAY);
    }

    private void add(long hourMillis, List<GivenPercentiles> given) {
        List<ImportedHour.Row> rows = Stream.of("/a", "/b", "/c")
                .map(name -> new ImportedHour.Row(
                        Map.of("type", "URL", "name", name, "host", "h"), calls(10, OF_TYPE.micros(), given)))
                .toList();
        store.commit(
                List.of(store.claim("test").next(new byte[0])),
                new ImportWriter<>(
                                report,
                                definition,
                                new ImportedHour("transaction", "shop", hourMillis, rows, List.of()))
                        .parts(),
                Map.of());
    }

    private Map<String, @Nullable Object> totalOfTheDay() {
        return new ReportReader<>(
                        report,
                        new ReportCache(1 << 20, clock),
                        new ReportQuery("shop", DAY, DAY + DAY_MILLIS, Map.of()),
                        (scope, action) -> {},
                        new RetentionWatermarks(store, clock),
                        clock.millis())
                .answer()
                .total();
    }

    @Test
    void catsPercentilesLastThroughARollUpWhichALaterHourOutdates() {
        add(DAY, List.of(OF_TYPE));
        new PartCompactor<>(report).run(domain -> true, clock.millis(), () -> false);
        assertThat(store.oldest(Resolution.DAY)).hasValue(DAY);
        assertThat(totalOfTheDay()).contains(entry("count", 30L), entry("p50Ms", 1.5), entry("p9999Ms", 6.5));

        add(DAY + HOUR_MILLIS, List.of());
        assertThat(totalOfTheDay()).containsEntry("count", 60L).doesNotContainEntry("p9999Ms", 6.5);
    }

    @Test
    void anHoursPartsAreFoundAfterCompactionUnlessOtherCallsWereMergedIn() {
        for (long hour : List.of(DAY, DAY + HOUR_MILLIS)) {
            add(hour, List.of(OF_TYPE));
            store.commit(
                    List.of(store.claim("test").next(new byte[0])),
                    ImportMarks.partsOf(report, "shop", hour, 30),
                    Map.of());
        }
        add(DAY + HOUR_MILLIS, List.of());
        new PartCompactor<>(report).run(domain -> true, clock.millis(), () -> false);
        assertThat(totalOfTheDay()).containsEntry("count", 90L);

        assertThat(ImportMarks.idsOf(report, "shop", DAY + HOUR_MILLIS)).isEmpty();
        List<Long> ids = ImportMarks.idsOf(report, "shop", DAY).orElseThrow();
        assertThat(store.remove(store.claim("test").next(new byte[0]), ids, Map.of()))
                .isTrue();
        assertThat(totalOfTheDay()).containsEntry("count", 60L);
        assertThat(store.oldest(Resolution.DAY)).isEmpty();
    }

    @Test
    void anyCellReadsAsItWasWrittenAndItsEstimatesFollowItsCurve() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<Long> curve = random.longs(GivenPercentiles.RANKS, 1_000, 9_000_000)
                    .sorted()
                    .boxed()
                    .toList();
            long count = 10_000 + random.nextInt(1_000_000);
            TransactionCell cell = definition.cellOf(calls(
                    count,
                    curve,
                    Stream.generate(() -> new GivenPercentiles(random.nextInt(), count + random.nextInt(2), curve))
                            .limit(random.nextInt(5))
                            .toList()));
            ByteSink bytes = new ByteSink();
            cell.writeTo(bytes);
            Map<String, @Nullable Object> row = describe(cell);
            assertThat(describe(TransactionCell.readFrom(new ByteSource(bytes.toByteArray()))))
                    .isEqualTo(row);
            for (int rank = 0; rank < curve.size(); rank++) {
                assertThat((Double) row.get(
                                TimedCalls.PERCENTILES_PER_MILLION.get(rank).getKey()))
                        .isCloseTo((double) curve.get(rank) / 1_000, withinPercentage(1));
            }
        }
    }

    private static Map<String, @Nullable Object> describe(TransactionCell cell) {
        Map<String, @Nullable Object> row = new HashMap<>();
        cell.describe(row, 1);
        cell.describeInDetail(row);
        return row;
    }
}
