package io.catamount.server.dispatch;

import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** When a receiver may next be tried, by its rate limits and its Retry-After. Its owner locks around it. */
final class AttemptPacer {
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    private final List<RateLimit> limits;
    private final int remembered;
    private final Clock clock;
    private final List<Long> attemptNanos = new ArrayList<>();
    private long notBeforeNanos;

    /** The attempts of an earlier run count too, as the receiver has not forgotten them. */
    AttemptPacer(List<RateLimit> limits, List<Long> earlierMillis, Clock clock) {
        this.limits = limits;
        this.remembered = limits.stream().mapToInt(RateLimit::attempts).max().orElse(1);
        this.clock = clock;
        notBeforeNanos = clock.nanos();
        earlierMillis.stream()
                .sorted()
                .forEach(millis ->
                        add(clock.nanos() - TimeUnit.MILLISECONDS.toNanos(Math.max(0, clock.millis() - millis))));
    }

    /** Zero if an attempt may begin now. */
    long nanosToWait() {
        long now = clock.nanos();
        long wait = Math.max(0, notBeforeNanos - now);
        for (RateLimit limit : limits) {
            if (attemptNanos.size() >= limit.attempts()) {
                long oldest = attemptNanos.get(attemptNanos.size() - limit.attempts());
                wait = Math.max(wait, oldest - now + limit.per().toNanos());
            }
        }
        return wait;
    }

    void begin() {
        add(clock.nanos());
    }

    /** The receiver saw the attempt at some time up to now, so now is the time that is safe to count from. */
    void end(Duration retryAfter) {
        attemptNanos.set(attemptNanos.size() - 1, clock.nanos());
        if (retryAfter.compareTo(Duration.ZERO) > 0) {
            notBeforeNanos = clock.nanos()
                    + (retryAfter.compareTo(MAX_RETRY_AFTER) < 0 ? retryAfter : MAX_RETRY_AFTER).toNanos();
        }
    }

    private void add(long nanos) {
        attemptNanos.add(nanos);
        if (attemptNanos.size() > remembered) {
            attemptNanos.remove(0);
        }
    }
}
