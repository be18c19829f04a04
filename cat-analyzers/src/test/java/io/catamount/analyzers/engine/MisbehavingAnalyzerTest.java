package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.count;
import static io.catamount.analyzers.engine.Rig.reasons;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.analyzers.internal.event.EventAnalyzer;
import io.catamount.analyzers.internal.transaction.TransactionAnalyzer;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MisbehavingAnalyzerTest {
    @TempDir
    Path directory;

    @Test
    void aTreeThatMakesAnAnalyzerThrowCostsOnlyThatTreeInThatReport() throws Exception {
        try (Rig rig = rigWith(tree -> {
            if (tree.toMessageTree().root().name().equals("/poison")) {
                throw new StackOverflowError("too clever");
            }
        })) {
            rig.send(Stream.of(rig.urls("/a", 3), rig.urls("/poison", 2), rig.urls("/b", 4))
                    .flatMap(List::stream)
                    .toList());
            rig.crash();
            rig.start().settle();
            rig.restart();

            ReportResult faulty = faultyReport(rig, "shop");
            assertThat(count(faulty)).isEqualTo(7);
            assertThat(reasons(faulty)).containsExactly(Caveat.Reason.SET_ASIDE);
            assertThat(faulty.caveats().get(0).message()).contains("2 trees", "shop-3", "too clever");
            assertThat(faultyReport(rig, "another").caveats()).isEmpty();
            assertThat(count(rig.urlRows())).isEqualTo(9);
            assertThat(rig.urlRows().caveats()).isEmpty();
            assertThat(rig.consumer.state().analyzers())
                    .extracting(EngineState.Analyzer::name, EngineState.Analyzer::setAsideTrees)
                    .containsExactly(tuple("faulty", 2L), tuple("transaction", 0L));
        }
    }

    @Test
    void aStuckAnalyzerHoldsUpNoOtherAndLosesNothing() throws Exception {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Set<Thread> stuck = ConcurrentHashMap.newKeySet();
        try (Rig rig = rigWith(tree -> {
            stuck.add(Thread.currentThread());
            gate.join();
        })) {
            // A second hour gives it a second task, and so both of the pool's threads.
            rig.append(List.of(rig.tree("shop", "h", Rig.call("URL", "/late", TEN_O_CLOCK - 1))));
            for (int block = 0; block < 40; block++) {
                rig.append(rig.urls("/a", 10));
            }
            Await.until(() -> stuck.size() == 2);
            rig.clock.advance(Duration.ofSeconds(6));
            rig.consumer.tick();

            Await.until(() -> count(rig.urlRows()) == 400);
            assertThat(rig.consumer.state().analyzers().get(0).lagTrees()).isEqualTo(401);
            assertThat(rig.consumer.state().trees().pending()).isEqualTo(401);
            gate.complete(null);
            rig.settle();
            assertThat(count(faultyReport(rig, "shop"))).isEqualTo(400);
        }
    }

    @Test
    void aReportSaysSoWhileItsAnalyzerIsBehind() throws Exception {
        try (Rig rig = new Rig(directory).start()) {
            rig.send(rig.urls("/a", 1));
            rig.reading = new CompletableFuture<>();
            rig.append(rig.urls("/a", 3));
            for (int second = 0; second <= 5; second++) {
                assertThat(rig.urlRows().caveats()).isEmpty();
                rig.clock.advance(Duration.ofSeconds(1));
                rig.consumer.tick();
            }
            assertThat(reasons(rig.urlRows())).containsExactly(Caveat.Reason.LAGGING);
            rig.reading.complete(null);
            rig.settle();
            assertThat(rig.urlRows().caveats()).isEmpty();
        }
    }

    @Test
    void slowCountingHoldsIntakeBackAndSaysForHowLong() throws Exception {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try (Rig rig = rigWith(tree -> gate.join())) {
            rig.append(rig.urls("/a", 19_999));
            assertThat(rig.consumer.hasRoom()).isTrue();
            rig.append(rig.urls("/a", 1));
            tick(rig, 8);

            assertThat(rig.consumer.state().pushingBack()).isTrue();
            assertThat(rig.consumer.state().analyzers().get(0).lagSeconds()).isEqualTo(7);
            gate.complete(null);
            rig.settle();
            assertThat(rig.consumer.hasRoom()).isTrue();
            assertThat(rig.consumer.state().analyzers().get(0).lagSeconds()).isZero();
        }
    }

    @Test
    void aMinuteWhoseTreesAreCountedCanBeJudgedWhileLaterOnesLag() throws Exception {
        try (Rig rig = new Rig(directory).start()) {
            long first = rig.clock.millis();
            rig.send(rig.urls("/a", 3));
            rig.reading = new CompletableFuture<>();
            tick(rig, 75);
            rig.append(rig.urls("/a", 1));
            tick(rig, 65);

            assertThat(reasonsOfMinute(rig, first)).isEmpty();
            assertThat(reasonsOfMinute(rig, first + Rig.MINUTE)).containsExactly(Caveat.Reason.LAGGING);
            rig.reading.complete(null);
        }
    }

    private static List<Caveat.Reason> reasonsOfMinute(Rig rig, long from) {
        return reasons(rig.consumer
                .reports()
                .query(
                        "transaction",
                        new ReportQuery("shop", from, from + Rig.MINUTE, Map.of()).minuteByMinute(new MinuteVisitor() {
                            @Override
                            public void row(long minuteMillis, List<String> key, Figures figures, boolean lowerBound) {}

                            @Override
                            public void capped(long minuteMillis) {}

                            @Override
                            public void unavailable(long minuteMillis) {}
                        })));
    }

    @Test
    void runningOutOfHeapSetsNoTreeAside() throws Exception {
        AtomicBoolean full = new AtomicBoolean(true);
        Rig rig = rigWith(tree -> {
            if (full.get()) {
                throw new OutOfMemoryError("planted");
            }
        });
        rig.append(rig.urls("/a", 3));
        Await.until(rig.consumer::stoppedThreads, stopped -> !stopped.isEmpty());
        assertThatThrownBy(rig::close).hasMessageContaining("planted");

        full.set(false);
        try (Rig again = rig.start()) {
            again.settle();
            assertThat(count(faultyReport(again, "shop"))).isEqualTo(3);
            assertThat(faultyReport(again, "shop").caveats()).isEmpty();
        }
    }

    private static void tick(Rig rig, int seconds) {
        for (int second = 0; second < seconds; second++) {
            rig.clock.advance(Duration.ofSeconds(1));
            rig.consumer.tick();
        }
    }

    @Test
    void anErrorThatEscapesATaskStopsItsAnalyzerInPlainSight() throws Exception {
        // Setting the tree aside fails too, as it would with no memory left.
        Rig rig = rigWith(tree -> {
            throw new Unprintable(new Unprintable(new OutOfMemoryError("planted")));
        });
        rig.append(rig.urls("/a", 1));

        assertThat(Await.until(rig.consumer::stoppedThreads, stopped -> !stopped.isEmpty()))
                .containsExactly("The faulty analyzer has stopped: java.lang.OutOfMemoryError: planted");
        assertThat(rig.consumer.state().analyzers().get(0).problem()).contains("planted");
        Await.until(() -> count(rig.urlRows()) == 1);
        assertThatThrownBy(rig::close).hasMessageContaining("the faulty analyzer has stopped");
    }

    @Test
    void twoAnalyzersCannotShareAName() {
        assertThatThrownBy(() -> new MessageAnalyzerManager(List.of(new EventAnalyzer(), new EventAnalyzer())))
                .hasMessageContaining("both named event");
    }

    @SuppressWarnings("serial") // It is never serialized.
    private static final class Unprintable extends Error {
        Unprintable(Error thrownByItsMessage) {
            super(thrownByItsMessage.getClass().getName(), thrownByItsMessage);
        }

        @Override
        public String getMessage() {
            throw (Error) getCause();
        }
    }

    private static ReportResult faultyReport(Rig rig, String domain) {
        return rig.consumer
                .reports()
                .query("faulty", new ReportQuery(domain, TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of()));
    }

    private Rig rigWith(MessageAnalyzer fault) throws IOException {
        Rig rig = new Rig(directory);
        rig.analyzers = List.of(new TransactionAnalyzer(), faulty(new TransactionAnalyzer(), fault));
        return rig.start();
    }

    private static <C extends Cell<C>> AnalyzerDefinition<C> faulty(
            AnalyzerDefinition<C> sound, MessageAnalyzer fault) {
        return new AnalyzerDefinition<>() {
            @Override
            public String name() {
                return "faulty";
            }

            @Override
            public ReportShape<C> shape() {
                return sound.shape();
            }

            @Override
            public MessageAnalyzer newAnalyzer(ReportWriter<C> report) {
                MessageAnalyzer counter = sound.newAnalyzer(report);
                return tree -> {
                    fault.analyze(tree);
                    counter.analyze(tree);
                };
            }
        };
    }
}
