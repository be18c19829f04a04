package io.catamount.remoting.receiver;

import java.util.concurrent.TimeUnit;

/**
 * Tells when a connection is being read in needlessly small bites.
 *
 * <p>Nobody waits for CAT's bytes, and a thread that wakes for every few frames spends as much on its cold caches as on
 * parsing. So such a connection rests a moment, and the kernel gathers its bytes. A quiet one would gain nothing, and a
 * very busy one would fill the kernel's buffer, so neither rests. This is about the processor, so it uses real time.
 */
final class ReadThrottle {
    private static final long SOON_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long MAX_BYTES_PER_SECOND = 32 << 20;

    private long lastTurnNanos = System.nanoTime() - SOON_NANOS;
    private long bytes;

    void add(int count) {
        bytes += count;
    }

    /** Call at the end of each turn of reads. */
    boolean shouldRest() {
        long now = System.nanoTime();
        long gap = now - lastTurnNanos;
        boolean rest = gap < SOON_NANOS && bytes < MAX_BYTES_PER_SECOND * gap / TimeUnit.SECONDS.toNanos(1);
        lastTurnNanos = now;
        bytes = 0;
        return rest;
    }
}
