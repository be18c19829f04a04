package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Allows each key a burst of failures, and then one in every interval. For one thread at a time. */
final class FailureBudget {
    /** Each new key costs a password check, so a key has long been forgiven before this many can push it out. */
    static final int MAX_KEYS = 10_000;

    private final int burst;
    private final long intervalNanos;
    private final Clock clock;

    /** When each key will have its whole burst again. The one that failed longest ago is first. */
    private final Map<String, Long> forgivenAtNanos = new LinkedHashMap<>();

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
        long forgivenAt = clock.nanos() + debtNanos(key) + intervalNanos;
        forgivenAtNanos.remove(key);
        forgivenAtNanos.put(key, forgivenAt);
        if (forgivenAtNanos.size() > MAX_KEYS) {
            forgivenAtNanos.remove(forgivenAtNanos.keySet().iterator().next());
        }
    }

    private long debtNanos(String key) {
        Long forgivenAt = forgivenAtNanos.get(key);
        return forgivenAt == null ? 0 : Math.max(0, forgivenAt - clock.nanos());
    }
}
