package io.catamount.remoting.receiver;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadThrottleTest {
    private final ManualClock clock = new ManualClock(0);
    private int rests;
    private final ReadThrottle throttle = new ReadThrottle(clock, nanos -> {
        rests++;
        clock.advance(Duration.ofNanos(nanos));
    });

    @Test
    void aThreadThatIsWokenForEveryFewFramesRestsUntilTheyStop() throws Exception {
        readAfter(0, 700);
        readAfter(1, 700);
        readAfter(0, 700);
        assertThat(rests).isEqualTo(2);

        throttle.calculateStrategy(() -> 0, false);
        readAfter(50, 700);
        assertThat(rests).isEqualTo(2);
    }

    @Test
    void aSenderThatFillsItsWindowIsNeverKeptWaiting() throws Exception {
        for (int round = 0; round < 10; round++) {
            throttle.noteRead(700);
            readAfter(1, 64 << 10);
        }
        assertThat(rests).isZero();
    }

    @Test
    void itDoesNotRestWithATaskOrAReadyChannel() throws Exception {
        readAfter(0, 700);
        throttle.noteRead(700);

        assertThat(throttle.calculateStrategy(() -> 0, true)).isZero();
        assertThat(throttle.calculateStrategy(() -> 3, false)).isEqualTo(3);
        assertThat(rests).isZero();
        throttle.calculateStrategy(() -> 0, false);
        assertThat(rests).isOne();
    }

    @Test
    void itDoesNotRestOnceTheReceiverIsClosing() throws Exception {
        readAfter(0, 700);
        throttle.stop();
        readAfter(1, 700);

        assertThat(rests).isZero();
    }

    private void readAfter(long millis, int bytes) throws Exception {
        clock.advance(Duration.ofMillis(millis));
        throttle.noteRead(bytes);
        throttle.calculateStrategy(() -> 0, false);
    }
}
