package io.catamount.server.internal.prometheus;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReadBudgetTest {
    private final ManualClock clock = new ManualClock(0);
    private final ReadBudget budget = new ReadBudget(32_000, clock);

    @Test
    void longLabelsCountAsSamples() {
        budget.addSamples(1_000);
        assertThatThrownBy(() -> budget.addSeries(Map.of("name", "x".repeat(20))))
                .hasMessageContaining("over 1000 samples");
    }

    @Test
    void seriesAreLimited() {
        for (int series = 0; series < ReadBudget.MAX_SERIES; series++) {
            budget.addSeries(Map.of());
        }
        assertThatThrownBy(() -> budget.addSeries(Map.of())).hasMessageContaining("over 200000 series");
    }

    @Test
    void timeIsLimited() {
        clock.advance(ReadBudget.MAX_TIME);
        budget.checkTime();
        clock.advance(Duration.ofMillis(1));
        assertThatThrownBy(budget::checkTime).hasMessageContaining("over 30 s");
    }
}
