package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Allows each key a burst of failures, and then one in every interval. For one thread at a time. */
final class FailureBudget {
    /** Each new key costs a password check, so a key's budget is full again long before this many can evict it. */
    static final int MAX_KEYS = 10_000;

    private final int burst;
    private final long intervalNanos;
    private final Clock clock;

    /** When each key will have its whole burst again. The key that failed longest ago is first. */
    private final Map<String, Long> refilledAtNanos = new LinkedHashMap<>();

    FailureBudget(int burst, Duration interval, Clock clock) {
        this.burst = burst;
        this.intervalNanos = interval.toNanos();
        this.clock = clock;
    }

    /** Zero if the key may try now. Never more than one interval. */
    long waitNanos(String key) {
        return Math.max(0, debtNanos(key) - (burst - 1) * intervalNanos);
    }

    void fail(String key) {
        long refilledAt = clock.nanos() + debtNanos(key) + intervalNanos;
        refilledAtNanos.remove(key);
        refilledAtNanos.put(key, refilledAt);
        if (refilledAtNanos.size() > MAX_KEYS) {
            refilledAtNanos.remove(refilledAtNanos.keySet().iterator().next());
        }
    }

    private long debtNanos(String key) {
        Long refilledAt = refilledAtNanos.get(key);
        return refilledAt == null ? 0 : Math.max(0, refilledAt - clock.nanos());
    }
}
