package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.count;
import static io.catamount.analyzers.engine.Rig.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private Rig rig;
    private Path directory;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        directory = temporary;
        rig = new Rig(directory).start();
    }

    @AfterEach
    void stop() throws Exception {
        rig.close();
    }

    @Test
    void theTickSavesOnceTheIntervalHasPassed() {
        rig.send(rig.urls("/a", 5));
        assertThat(rig.store.unmerged("transaction")).isEmpty();
        rig.clock.advance(Duration.ofSeconds(30));
        rig.consumer.tick();
        Await.until(() -> !rig.store.unmerged("transaction").isEmpty());
        assertThat(count(rig.urlRows())).isEqualTo(5);
    }

    @Test
    void anOverduePeriodIsSavedBeforeItIsLetGo() {
        rig.send(rig.urls("/a", 5));
        rig.clock.set(TEN_O_CLOCK + 5 * HOUR + HOUR / 2);
        rig.consumer.tick();
        Await.until(() -> rig.consumer.state().openPeriods(), List.of(TEN_O_CLOCK + 5 * HOUR)::equals);
        assertThat(count(rig.urlRows())).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAIL", "WORK_BUT_SEEM_TO_FAIL"})
    void aFailedCheckpointIsRetriedAndCountsOnce(Rig.Commits fault) throws Exception {
        rig.send(rig.urls("/a", 5));
        rig.commits = fault;
        CompletableFuture<Void> saved = rig.consumer.checkpoint();
        Await.until(() -> rig.consumer.state().analyzers().stream().allMatch(analyzer -> analyzer.problem() != null));
        rig.append(rig.urls("/a", 2));

        rig.commits = Rig.Commits.WORK;
        saved.get();
        rig.settle();
        assertThat(count(rig.urlRows())).isEqualTo(7);
        rig.restart();
        assertThat(count(rig.urlRows())).isEqualTo(7);
    }

    @Test
    void aQueryNeverSeesACallTwiceOrNotAtAllWhileCheckpointsRun() throws Exception {
        AtomicLong sent = new AtomicLong();
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 40; round++) {
                sent.addAndGet(100);
                rig.send(rig.urls("/a", 100));
                rig.checkpoint();
                rig.consumer.compact();
            }
        });
        while (!traffic.isDone()) {
            long countedBefore = rig.consumer.state().trees().counted();
            assertThat(count(rig.urlRows())).isBetween(countedBefore, sent.get());
        }
        traffic.get();
        assertThat(count(rig.urlRows())).isEqualTo(4_000);
    }

    @Test
    void compactionLeavesOnePartOfASettledHour() {
        for (int round = 0; round < 3; round++) {
            rig.send(rig.urls("/a", 5));
            rig.checkpoint();
        }
        rig.clock.advance(Duration.ofHours(1));
        rig.consumer.compact();
        List<ReportPart> parts = new ArrayList<>();
        rig.store.read(
                new SliceKey("transaction", "shop", Resolution.HOUR, "type,name,host", 0), Long.MAX_VALUE, parts::add);
        assertThat(parts).hasSize(1);
        assertThat(count(rig.urlRows())).isEqualTo(15);
    }

    @Test
    void aDamagedPartCostsOnlyItselfAndIsOwnedUpTo() {
        rig.send(rig.urls("/a", 5));
        rig.checkpoint();
        SliceKey hour = new SliceKey("transaction", "shop", Resolution.HOUR, "type,name,host", TEN_O_CLOCK);
        List<ReportPart> parts = new ArrayList<>();
        rig.store.read(hour, TEN_O_CLOCK + 1, parts::add);
        byte[] bytes = parts.get(0).bytes();
        bytes[bytes.length - 5] ^= 1;
        assertThat(rig.store.replace(List.of(parts.get(0).id()), new ReportPart(-1, hour, bytes)))
                .isTrue();
        rig.send(rig.urls("/a", 7));
        rig.checkpoint();
        rig.clock.advance(Duration.ofHours(1));
        rig.consumer.compact();

        assertThat(rig.store.unmerged("transaction")).isEmpty();
        assertThat(count(rig.urlRows())).isEqualTo(7);
        assertThat(reasons(rig.urlRows())).containsExactly(Caveat.Reason.DAMAGED_REPORT);
    }

    @Test
    void aDamagedBlockThatWasNeverSavedIsOwnedUpTo() throws Exception {
        rig.send(rig.urls("/a", 5));
        Path segment;
        try (Stream<Path> files = Files.list(directory.resolve("log"))) {
            segment = files.filter(file -> file.toString().endsWith(".log"))
                    .findFirst()
                    .orElseThrow();
        }
        int secondBlock = (int) Files.size(segment);
        rig.send(rig.urls("/a", 7));
        rig.send(rig.urls("/a", 9));
        rig.crash();
        byte[] bytes = Files.readAllBytes(segment);
        bytes[secondBlock + 40] ^= 1;
        Files.write(segment, bytes);

        rig.start().settle();
        rig.restart();
        assertThat(count(rig.urlRows())).isEqualTo(14);
        assertThat(reasons(rig.urlRows())).containsExactly(Caveat.Reason.DAMAGED_LOG);
        assertThat(rig.urlRows().caveats().get(0).message()).startsWith("7 trees");
    }

    @Test
    void theNumberOfPartsWrittenDoesNotGrowWithTraffic(@TempDir Path other) throws Exception {
        try (Rig busy = new Rig(other).start()) {
            List<Integer> partsAfterEach = new ArrayList<>();
            for (int calls : List.of(1, 10_000)) {
                busy.send(busy.urls("/pay", calls));
                busy.checkpoint();
                partsAfterEach.add(busy.store.unmerged("transaction").values().stream()
                        .mapToInt(Integer::intValue)
                        .sum());
            }
            assertThat(partsAfterEach.get(1)).isPositive().isEqualTo(2 * partsAfterEach.get(0));
        }
    }

    @Test
    void anAnswerIsOfOneMomentWhileCountingGoesOn() throws Exception {
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            BlockBuilder builder = new BlockBuilder();
            for (int block = 0; block < 4_000; block++) {
                rig.urls("/" + block % 400, 5).forEach(builder::add);
                CompletableFuture<Void> durable = rig.consumer.consume(builder.seal());
                if (block % 200 == 0) {
                    durable.join();
                }
            }
        });
        do {
            ReportResult answer = rig.consumer
                    .reports()
                    .query(
                            "transaction",
                            new ReportQuery("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of("type", "URL"))
                                    .withSeries(new Step(ChronoUnit.MINUTES, ZoneOffset.UTC), false));
            assertThat(answer.series().stream()
                            .mapToLong(point -> (Long) point.get("count"))
                            .sum())
                    .isEqualTo(Rig.count(answer));
        } while (!sending.isDone());
        sending.join();
    }

    @Test
    void countingAndQueriesGoOnWhileACheckpointHangs() throws Exception {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        rig.beforeCommit = () -> {
            begun.complete(null);
            gate.join();
        };
        rig.send(rig.urls("/a", 5));
        CompletableFuture<Void> saved = rig.consumer.checkpoint();
        begun.get();

        rig.send(rig.urls("/a", 2));

        assertThat(count(rig.urlRows())).isEqualTo(7);
        gate.complete(null);
        saved.get();
        assertThat(count(rig.urlRows())).isEqualTo(7);
    }

    /** As after a crash of 0.1.0, whose analyzers each saved by themselves. */
    @Test
    void reportsThatWereSavedAtDifferentPlacesEachCountEveryTreeOnce() throws Exception {
        List<AnalyzerDefinition<?>> all = rig.analyzers;
        rig.send(rig.urls("/a", 1));
        for (int behind = 0; behind < all.size(); behind++) {
            rig.analyzers = all.subList(0, all.size() - behind);
            rig.restart();
            rig.send(List.of(rig.tree(
                    "shop",
                    "h",
                    Rig.call("URL", "/a", rig.clock.millis())
                            .child(Span.builder(SpanKind.EVENT, "Note", "n", rig.clock.millis())
                                    .build()))));
        }
        rig.analyzers = all;
        rig.restart();
        rig.send(rig.urls("/a", 1));

        for (int start = 0; start < 2; start++) {
            ReportQuery hour = new ReportQuery("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of());
            assertThat(count(rig.urlRows())).isEqualTo(5);
            assertThat(count(rig.consumer.reports().query("event", hour))).isEqualTo(3);
            assertThat(rig.consumer.reports().query("state", hour).total()).containsEntry("trees", 5L);
            rig.restart();
        }
    }
}
