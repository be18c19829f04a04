package io.catamount.common.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.Clock;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TickingClockTest {
    private final AtomicLong wall = new AtomicLong(1_000);
    private final AtomicLong callersReads = new AtomicLong();
    private final AtomicReference<Thread> ticker = new AtomicReference<>();
    private final Clock source = new Clock() {
        @Override
        public long millis() {
            if (Thread.currentThread().getName().startsWith("cat-clock")) {
                ticker.set(Thread.currentThread());
            } else {
                callersReads.incrementAndGet();
            }
            return wall.get();
        }

        @Override
        public long nanos() {
            return 0;
        }
    };

    @Test
    void aBusyCallerIsSparedTheSourceAndStillSeesTimePass() throws InterruptedException {
        try (TickingClock clock = TickingClock.start(source)) {
            for (long asked = 0; callersReads.get() == asked; asked++) {
                assertThat(clock.millis()).isEqualTo(1_000);
            }
            wall.set(2_000);
            while (clock.millis() != 2_000) {
                Thread.onSpinWait();
            }
        }
        ticker.get().join();
    }

    @Test
    void theThreadParksOnceNobodyAsks() {
        try (TickingClock clock = TickingClock.start(source)) {
            while (ticker.get() == null) {
                clock.millis();
            }
            while (ticker.get().getState() != Thread.State.WAITING) {
                Thread.onSpinWait();
            }
            wall.set(3_000);

            assertThat(clock.millis()).isEqualTo(3_000);
        }
    }
}
