package io.catamount.analyzers.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusedException;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.engine.ReportEngine;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.store.internal.document.ForwardingStore;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportEngineTest {
    private static final long NOW = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli();
    private static final long HOUR = Duration.ofHours(1).toMillis();

    @TempDir
    Path log;

    private ReportEngine open(Store store) throws IOException {
        return new ReportEngine(
                log, 1 << 30, store, BuiltInAnalyzers.all(millis -> SlowThresholds.DEFAULT), new ManualClock(NOW));
    }

    private static Block block(long... startMillis) {
        BlockBuilder builder = new BlockBuilder();
        for (long start : startMillis) {
            builder.add(MessageTree.builder(
                            new Origin("shop", "web", "10.0.0.1"),
                            Span.builder(SpanKind.TRANSACTION, "URL", "/", start)
                                    .build())
                    .id("at-" + start)
                    .build());
        }
        return builder.seal();
    }

    private static Object count(ReportEngine engine) {
        Await.until(() -> engine.pendingTrees() == 0);
        return engine.reports()
                .query("transaction", new ReportQuery("shop", NOW - HOUR, NOW + HOUR, Map.of()))
                .total()
                .get("count");
    }

    @Test
    void countsEachTreeOnceWhetherItsStoreIsKeptOrLost() throws IOException {
        MemoryStore store = new MemoryStore();
        try (ReportEngine engine = open(store)) {
            engine.consume(block(NOW, NOW + 1)).join();
            assertThat(count(engine)).isEqualTo(2L);
        }
        for (MemoryStore next : List.of(store, new MemoryStore())) {
            try (ReportEngine engine = open(next)) {
                assertThat(count(engine)).isEqualTo(2L);
                assertThat(engine.trace("at-" + NOW).orElseThrow().trees()).hasSize(1);
                assertThat(engine.search(new TraceQuery(
                                        "shop", NOW, NOW + HOUR, null, null, null, null, 0, null, 9, null))
                                .hits())
                        .hasSize(2);
            }
        }
    }

    @Test
    void upkeepGoesOnAfterAnErrorAndIsAProblemMeanwhile() throws IOException {
        AtomicBoolean broken = new AtomicBoolean(true);
        Store store = new ForwardingStore(new MemoryStore()) {
            @Override
            protected void write(Document document) {
                store.put(document.collection(), document.key(), document.value());
            }

            @Override
            public long diskBytes() {
                if (broken.get()) {
                    throw new NoClassDefFoundError("planted");
                }
                return 0;
            }
        };
        try (ReportEngine engine = open(store)) {
            assertThat(Await.until(engine::problems, problems -> !problems.isEmpty()))
                    .singleElement()
                    .asString()
                    .contains("retention", "planted");
            broken.set(false);
            Await.until(engine::problems, List::isEmpty);
        }
    }

    @Test
    void aTreeOfAnImpossibleTimeIsRefusedWithItsBlock() throws IOException {
        try (ReportEngine engine = open(new MemoryStore())) {
            for (long start : new long[] {NOW + 2 * HOUR, 1}) {
                assertThatThrownBy(() -> engine.consume(block(NOW, start)).join())
                        .isInstanceOf(RefusedException.class);
            }
            assertThat(count(engine)).isEqualTo(0L);
        }
    }
}
