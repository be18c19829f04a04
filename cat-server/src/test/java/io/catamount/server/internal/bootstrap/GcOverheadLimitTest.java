package io.catamount.server.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GcOverheadLimitTest {
    private final ManualClock clock = new ManualClock(0);
    private long collectingMillis = 5_000;
    private final GcOverheadLimit limit = new GcOverheadLimit(() -> collectingMillis, clock);

    @Test
    void aMinuteOfLittleButCollectingExceedsIt() {
        assertThat(intervals(90, 90, 90, 90, 90, 90)).containsExactly(false, false, false, false, false, true);
    }

    @Test
    void aHeapThatRecoversStartsAfresh() {
        assertThat(intervals(90, 90, 90, 90, 90, 80, 90, 90, 90, 90, 90)).containsOnly(false);
    }

    @Test
    void aProcessThatWasFrozenDuringACollectionGoesOn() {
        clock.advance(Duration.ofHours(1));
        collectingMillis += Duration.ofHours(1).toMillis();

        assertThat(intervals(1, 1, 1, 1, 1, 1)).containsOnly(false);
    }

    private List<Boolean> intervals(int... percentsCollecting) {
        return IntStream.of(percentsCollecting)
                .mapToObj(percent -> {
                    clock.advance(GcOverheadLimit.INTERVAL);
                    collectingMillis += GcOverheadLimit.INTERVAL.toMillis() * percent / 100;
                    return limit.isExceeded();
                })
                .toList();
    }
}
