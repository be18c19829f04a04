package io.catamount.consumer.internal.period;

import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.table.Counts;
import io.catamount.consumer.internal.table.Counts.Count;
import io.catamount.consumer.names.NameRules;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TaskGroupTest {
    private final ManualClock clock = new ManualClock(TEN_O_CLOCK);
    private final MemoryPlan plan = new MemoryPlan(1 << 20);
    private final CompletableFuture<Void> counting = new CompletableFuture<>();

    @Test
    @Timeout(10)
    void aBlockThatIsLargerThanTheShareFitsButTheNextWaitsForIt() throws Exception {
        try (AnalysisPool pool = new AnalysisPool(1, clock)) {
            TaskGroup group = new TaskGroup(
                    List.of(new CountedReport<>(
                            new HeldAnalyzer(), LogPosition.BEGINNING, new AnalyzerGaps(List.of()))),
                    new PeriodManager(),
                    new DomainRegistry(10, Map.of(), TEN_O_CLOCK),
                    pool,
                    received -> NameRules.DEFAULT,
                    new HeapBudget(plan, 1),
                    clock);
            group.dispatch(largeEntry(0));

            // An interrupted thread fails only if it has to wait.
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> group.dispatch(largeEntry(1))).isInstanceOf(InterruptedException.class);

            counting.complete(null);
            group.dispatch(largeEntry(1));
            group.awaitIdle();
            assertThat(group.analyzedTrees()).isEqualTo(2);
        }
    }

    private LogEntry largeEntry(int number) {
        String data = "x".repeat((int) plan.inFlightBlockBytes());
        return new LogEntry(
                LogEntry.ONLY_PARTITION,
                number,
                TEN_O_CLOCK,
                number,
                Blocks.of(List.of(Blocks.tree(
                        "id",
                        "shop",
                        "h",
                        Blocks.call("URL", "/", TEN_O_CLOCK).data(data).build()))));
    }

    private final class HeldAnalyzer implements AnalyzerDefinition<Count> {
        @Override
        public String name() {
            return "held";
        }

        @Override
        public ReportShape<Count> shape() {
            return Counts.SHAPE;
        }

        @Override
        public MessageAnalyzer newAnalyzer(ReportWriter<Count> report) {
            return tree -> counting.join();
        }
    }
}
