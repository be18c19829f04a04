package io.catamount.consumer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogLimitTest {
    private static final int STEPS_A_SECOND = 100;

    private BacklogLimit limit = new BacklogLimit(0, 0, 0);
    private long step;
    private long accepted;
    private long counted;
    private long heldBack;

    @ParameterizedTest
    @ValueSource(ints = {5_000, 50_000, 500_000})
    void aFloodLagsBySecondsWhateverItsTreesCost(int countedASecond) {
        for (int second = 0; second < 60; second++) {
            run(1, 10 * countedASecond, countedASecond, false);
            assertThat(accepted - counted).isLessThan(6L * countedASecond);
        }
        assertThat(counted).isEqualTo(60L * countedASecond);
    }

    @Test
    void trafficThatCountingKeepsUpWithIsNotHeldBackByCheckpoints() {
        run(10, 50_000, 100_000, false);
        for (int checkpoint = 0; checkpoint < 10; checkpoint++) {
            run(2, 50_000, 0, false);
            run(8, 50_000, 100_000, false);
        }
        assertThat(heldBack).isZero();
    }

    @Test
    void anOutageOfTheStoreHoldsNothingBackAndIsWorkedOff() {
        run(10, 50_000, 100_000, false);
        run(600, 50_000, 0, true);
        run(300, 50_000, 100_000, false);
        assertThat(heldBack).isZero();

        run(1_600, 1_000_000, 100_000, false);
        assertThat(accepted - counted).isLessThan(600_000);
    }

    @Test
    void aReplayHoldsNothingBack() {
        accepted = 1_200_000;
        limit = new BacklogLimit(0, accepted, 0);
        run(30, 50_000, 100_000, false);
        assertThat(heldBack).isZero();
    }

    private void run(int seconds, int offeredASecond, int countedASecond, boolean stalled) {
        for (int left = seconds * STEPS_A_SECOND; left > 0; left--) {
            if (limit.allows(accepted, counted)) {
                accepted += offeredASecond / STEPS_A_SECOND;
            } else {
                heldBack++;
            }
            counted = Math.min(accepted, counted + countedASecond / STEPS_A_SECOND);
            if (++step % STEPS_A_SECOND == 0) {
                limit.tick(step * 1_000_000_000 / STEPS_A_SECOND, accepted, counted, stalled);
            }
        }
    }
}
