package io.catamount.consumer.internal.retention;

import io.catamount.common.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * The time that retention goes by. It believes a leap of the wall clock only once that has stood for a day, since a clock
 * that is wrong for a minute would otherwise remove everything for good. Safe for any thread.
 */
public final class SteadyTime {
    private static final long LEAP_MILLIS = TimeUnit.HOURS.toMillis(1);
    private static final long DOUBT_NANOS = TimeUnit.DAYS.toNanos(1);

    private final Clock clock;
    private long believedMillis;
    private long believedAtNanos;

    public SteadyTime(Clock clock) {
        this.clock = clock;
        believedMillis = clock.millis();
        believedAtNanos = clock.nanos();
    }

    public synchronized long millis() {
        long wall = clock.millis();
        long since = clock.nanos() - believedAtNanos;
        long expected = believedMillis + TimeUnit.NANOSECONDS.toMillis(since);
        if (Math.abs(wall - expected) > LEAP_MILLIS && since < DOUBT_NANOS) {
            return Math.min(wall, expected);
        }
        believedMillis = wall;
        believedAtNanos += since;
        return wall;
    }
}
