package io.catamount.common.window;

import io.catamount.common.time.Clock;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * Wall time that never goes back. Safe for any thread.
 *
 * <p>A step back of up to a second is waited out. Waiting out a longer one would stop every window from sliding, and keep
 * a full limit full, so time then goes on from where it was, whole seconds ahead of the wall. It rejoins the wall when it
 * can do so without going back.
 */
public final class WindowClock implements Clock {
    private static final long SECOND = 1_000;
    private static final AtomicLongFieldUpdater<WindowClock> LATEST =
            AtomicLongFieldUpdater.newUpdater(WindowClock.class, "latestMillis");

    private final Clock wall;
    private volatile long latestMillis;
    private volatile long aheadMillis;

    private WindowClock(Clock wall) {
        this.wall = wall;
    }

    /** Windows that are given the same one agree on the time, however the wall steps. */
    public static WindowClock of(Clock clock) {
        return clock instanceof WindowClock ? (WindowClock) clock : new WindowClock(clock);
    }

    @Override
    public long millis() {
        long now = wall.millis();
        long latest = latestMillis;
        if (now == latest) {
            return now;
        }
        return now > latest && aheadMillis == 0 ? advanceTo(now) : afterAStep();
    }

    private synchronized long afterAStep() {
        // Read again, and in this order: a thread that was merely held up must not be taken for a step.
        long latest = latestMillis;
        long now = wall.millis();
        if (now >= latest) {
            aheadMillis = 0;
        } else if (latest - now - aheadMillis > SECOND) {
            aheadMillis = (latest - now) / SECOND * SECOND;
        }
        return advanceTo(now + aheadMillis);
    }

    private long advanceTo(long millis) {
        return LATEST.accumulateAndGet(this, millis, Math::max);
    }

    /** How far it was ahead of the wall when last read. */
    public long aheadMillis() {
        return aheadMillis;
    }

    @Override
    public long nanos() {
        return wall.nanos();
    }
}
