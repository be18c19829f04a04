package io.catamount.client.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.GuardedClient;
import io.catamount.client.Limit;
import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    @Test
    void itOpensOnlyAboveItsThresholdAndWithEnoughCalls() {
        GuardedClient ratio = new GuardedClient(Limit.errorRatio("b", 0.5).withMinCalls(6));
        ratio.fail(3);
        assertThat(ratio.passesOf(3)).isEqualTo(3);
        ratio.fail(1);
        assertThat(ratio.enter().refusal())
                .extracting(Refusal::reason, Refusal::retryAfter)
                .containsExactly(Refusal.Reason.BREAKER, Duration.ofSeconds(10));

        GuardedClient count = new GuardedClient(Limit.errorCount("b", 5));
        count.fail(5);
        count.after(1_000);
        count.fail(5);
        assertThat(count.passes()).isTrue();
        count.fail(1);
        assertThat(count.passes()).isFalse();
    }

    @Test
    void aCallIsSlowOnlyAboveTheTimeAndNotForItsWaitInAQueue() {
        GuardedClient flow = new GuardedClient(
                Limit.slowRatio("b", 0, Duration.ofMillis(100)).withMinCalls(1),
                Limit.rate("r", 1).paced(Duration.ofSeconds(5)));
        flow.rig.tracer.pause = wait -> flow.rig.clock.advance(Duration.ofNanos(wait));
        for (long millis : List.of(100, 100, 101)) {
            try (Transaction call = flow.enter()) {
                assertThat(call.refusal()).isNull();
                flow.after(millis);
            }
        }

        assertThat(flow.passes()).isFalse();
    }

    @Test
    void oneProbeDecidesAndACallFromBeforeDoesNot() {
        GuardedClient flow = new GuardedClient(Limit.errorRatio("b", 0.5));
        Transaction old = flow.enter();
        flow.fail(5);
        flow.after(10_000);
        Transaction probe = flow.enter();
        old.close();
        assertThat(flow.passes()).isFalse();

        probe.status("500").close();
        flow.after(9_999);
        assertThat(flow.passes()).isFalse();
        flow.after(1);
        assertThat(flow.passesOf(3)).isEqualTo(3);
    }

    @Test
    void twoBreakersOnOneResourceBothClose() {
        GuardedClient flow = new GuardedClient(
                Limit.errorRatio("short", 0.5), Limit.errorRatio("long", 0.5).openFor(20));
        flow.fail(5);
        flow.after(11_000);
        assertThat(flow.enter().refusal().rule()).isEqualTo("long");
        assertThat(flow.rig.tracer.flow.openBreakers()).containsExactly("short", "long");
        flow.after(10_000);

        assertThat(flow.passesOf(3)).isEqualTo(3);
        assertThat(flow.rig.tracer.flow.openBreakers()).isEmpty();
    }

    @Test
    void aProbeThatNeverEndsIsFollowedByAnotherAndOneThatEndsLateStillDecides() {
        GuardedClient flow = new GuardedClient(Limit.errorRatio("b", 0.5));
        flow.fail(5);
        flow.after(10_000);
        Transaction first = flow.enter();
        flow.after(10_000);
        assertThat(flow.enter().refusal()).isNull();
        assertThat(flow.passes()).isFalse();

        first.close();
        assertThat(flow.passesOf(3)).isEqualTo(3);
    }
}
