package io.catamount.common.internal;

import io.catamount.common.time.Clock;
import java.util.concurrent.TimeUnit;

/** Lets a repeated log message through once every ten seconds. Safe for any thread. */
public final class LogThrottle {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Clock clock;
    private long nextNanos;

    public LogThrottle(Clock clock) {
        this.clock = clock;
        nextNanos = clock.nanos();
    }

    public synchronized boolean allows() {
        long now = clock.nanos();
        if (now - nextNanos < 0) {
            return false;
        }
        nextNanos = now + INTERVAL_NANOS;
        return true;
    }
}
