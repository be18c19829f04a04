package io.catamount.server.internal.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What takes more addresses than a test has sockets for. */
class LoginThrottleTest {
    private final ManualClock clock = new ManualClock(0);
    private final LoginThrottle throttle = new LoginThrottle(clock);

    @Test
    void oneAddressThatNeverStopsGuessingDoesNotShutOutAnother() {
        int guesses = 0;
        for (int second = 0; second < 3_600; second++) {
            guesses += guess("ana", "192.0.2.1") ? 1 : 0;
            assertThat(throttle.attempt("ana", "192.0.2.2", false, () -> true)).isTrue();
            clock.advance(Duration.ofSeconds(1));
        }
        assertThat(guesses).isEqualTo(5 + 59);
    }

    @Test
    void manyAddressesShareAnAccountsAllowance() {
        assertThat(IntStream.range(0, 100).filter(i -> guess("ana", "192.0.2." + i)))
                .hasSize(20);
        assertThat(throttle.attempt("ana", "192.0.2.1", true, () -> true)).isTrue();
        clock.advance(Duration.ofSeconds(15));
        assertThat(IntStream.range(0, 100).filter(i -> guess("ana", "192.0.2." + i)))
                .hasSize(1);
    }

    @Test
    void manyAccountsShareTheAllowanceOfAnAddressAndAnIpv6NetworkIsOneAddress() {
        assertThat(IntStream.range(0, 100).filter(i -> guess("user" + i, "2001:db8::" + i)))
                .hasSize(30);
        assertThat(throttle.attempt("ana", "2001:db8::1", true, () -> true)).isTrue();
        assertThat(guess("ana", "2001:db8:0:1::1")).isTrue();
    }

    @Test
    void settingTheClockNeitherLiftsNorLengthensAWait() {
        IntStream.range(0, 5).forEach(i -> guess("ana", "192.0.2.1"));
        clock.set(Duration.ofDays(1).toMillis());
        assertThat(guess("ana", "192.0.2.1")).isFalse();
        clock.set(-Duration.ofDays(1).toMillis());
        clock.advance(Duration.ofMinutes(1));
        assertThat(guess("ana", "192.0.2.1")).isTrue();
    }

    @Test
    void onlyTheKeysThatFailedLastAreKept() {
        FailureBudget allowance = new FailureBudget(1, Duration.ofMinutes(1), clock);
        IntStream.range(0, FailureBudget.MAX_KEYS).forEach(i -> allowance.fail("" + i));
        allowance.fail("0");
        allowance.fail("one more");
        assertThat(IntStream.range(0, FailureBudget.MAX_KEYS).filter(i -> allowance.waitNanos("" + i) == 0))
                .containsExactly(1);
    }

    /** Whether the password was looked at. */
    private boolean guess(String account, String address) {
        try {
            return !throttle.attempt(account, address, false, () -> false);
        } catch (AccountException throttled) {
            assertThat(throttled.retrySeconds()).isBetween(1L, 60L);
            return false;
        }
    }
}
