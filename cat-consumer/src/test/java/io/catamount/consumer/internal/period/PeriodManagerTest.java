package io.catamount.consumer.internal.period;

import static io.catamount.consumer.Blocks.HOUR;
import static io.catamount.consumer.Blocks.MINUTE;
import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PeriodManagerTest {
    private final PeriodManager periods = new PeriodManager();

    @Test
    void opensAPeriodThreeMinutesEarlyAndEndsItThreeMinutesLate() {
        long eleven = TEN_O_CLOCK + HOUR;
        assertThat(periods.tick(eleven - 3 * MINUTE - 1)).isFalse();
        assertThat(periods.openPeriods()).containsExactly(TEN_O_CLOCK);
        assertThat(periods.tick(eleven - 3 * MINUTE)).isFalse();
        assertThat(periods.tick(eleven + 3 * MINUTE - 1)).isFalse();
        assertThat(periods.openPeriods()).containsExactly(TEN_O_CLOCK, eleven);
        assertThat(periods.tick(eleven + 3 * MINUTE)).isTrue();
        assertThat(periods.openPeriods()).containsExactly(eleven);
    }

    @Test
    void endsEveryOverduePeriodAfterAPause() {
        periods.tick(TEN_O_CLOCK + 59 * MINUTE);
        assertThat(periods.tick(TEN_O_CLOCK + 150 * MINUTE)).isTrue();
        assertThat(periods.openPeriods()).containsExactly(TEN_O_CLOCK + 2 * HOUR);
    }
}
