package io.catamount.remoting.receiver;

import io.catamount.common.time.Clock;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/**
 * Makes an I/O thread rest when it keeps being woken for a few of CAT's frames. Safe for any thread.
 *
 * <p>Nobody waits for those bytes, and a thread that wakes for every few frames spends more on its cold caches than on parsing.
 * While it rests, the kernel gathers the bytes of all its connections. It never rests with work at hand, nor after a large read,
 * whose sender may be waiting for room. V1's connections on the same thread wait too, so a rest is short beside their blocks' age.
 */
final class ReadThrottle implements SelectStrategy {
    private static final long SOON_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(75);

    /** Below the smallest usual receive window. */
    private static final int LARGE_READ_BYTES = 40 << 10;

    @SuppressWarnings("ThreadLocalUsage") // Netty asks for a strategy before there is a thread to tie it to.
    private final ThreadLocal<Round> rounds = ThreadLocal.withInitial(Round::new);

    private final Clock clock;
    private final LongConsumer rest;
    private volatile boolean stopped;

    ReadThrottle() {
        this(Clock.SYSTEM, LockSupport::parkNanos);
    }

    ReadThrottle(Clock clock, LongConsumer rest) {
        this.clock = clock;
        this.rest = rest;
    }

    /** What one thread has read since it last had nothing to do. */
    private final class Round {
        long idleSinceNanos = clock.nanos() - SOON_NANOS;
        boolean begun;
        boolean callsForRest;
    }

    /** No thread begins another rest. */
    void stop() {
        stopped = true;
    }

    /** Call on the I/O thread, for each read of CAT's bytes. */
    void noteRead(int bytes) {
        Round round = rounds.get();
        if (!round.begun) {
            round.begun = true;
            round.callsForRest = clock.nanos() - round.idleSinceNanos < SOON_NANOS;
        }
        round.callsForRest &= bytes < LARGE_READ_BYTES;
    }

    @Override
    public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
        Round round = rounds.get();
        if (hasTasks || !round.begun) {
            return hasTasks ? selectNow.get() : SELECT;
        }
        if (round.callsForRest && !stopped) {
            int ready = selectNow.get();
            if (ready > 0) {
                return ready;
            }
            rest.accept(REST_NANOS);
        }
        round.begun = false;
        round.idleSinceNanos = clock.nanos();
        return SELECT;
    }
}
