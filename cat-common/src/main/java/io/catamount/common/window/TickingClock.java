package io.catamount.common.window;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Wall time for those who ask for it very often, since asking the system is most of what counting a call costs. Safe for
 * any thread.
 *
 * <p>While it is busy, a thread reads the source every millisecond and callers get that reading, which is late by as much
 * as the thread is. Otherwise the thread is parked and callers read the source themselves.
 */
public final class TickingClock implements Clock, AutoCloseable {
    private static final long NOT_TICKING = Long.MIN_VALUE;
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** About as many readings as one tick costs. */
    private static final int BUSY_READS_PER_MILLI = 100;

    /** The thread then parks, and is woken again if the clock is still busy, so callers need not record their reads. */
    private static final int TICKS_PER_RUN = 100;

    private final Clock source;
    private final Thread ticker = new NamedThreads("clock").newThread(this::run);
    private volatile long tickMillis = NOT_TICKING;
    private volatile boolean closed;

    // A race on these only starts the ticks a little sooner or later.
    private long lastReadMillis;
    private int reads;

    private TickingClock(Clock source) {
        this.source = source;
    }

    public static TickingClock start(Clock source) {
        TickingClock clock = new TickingClock(source);
        clock.ticker.start();
        return clock;
    }

    @Override
    public long millis() {
        long millis = tickMillis;
        return millis != NOT_TICKING ? millis : readSource();
    }

    private long readSource() {
        long now = source.millis();
        if (now != lastReadMillis) {
            lastReadMillis = now;
            reads = 0;
        }
        if (++reads == BUSY_READS_PER_MILLI) {
            LockSupport.unpark(ticker);
        }
        return now;
    }

    private void run() {
        while (!closed) {
            LockSupport.park(this);
            try {
                for (int tick = 0; tick < TICKS_PER_RUN && !closed; tick++) {
                    tickMillis = source.millis();
                    LockSupport.parkNanos(this, TICK_NANOS);
                }
            } finally {
                tickMillis = NOT_TICKING;
            }
        }
    }

    @Override
    public long nanos() {
        return source.nanos();
    }

    /** Ends the thread. The clock goes on working, from its source. */
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(ticker);
    }
}
