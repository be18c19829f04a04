package io.catamount.common.internal;

/**
 * The time of a call that none of its children covers. Starts are known only to the millisecond, so children that overlap by less
 * than that are taken to have run in turn. It is reused from call to call, by one thread.
 */
public final class SelfTime {
    private static final long GRAIN_MICROS = 1_000;

    /** Keeps the arithmetic from overflowing on a client's absurd figures. */
    private static final long LONGEST_MILLIS = 1L << 40;

    private long startMillis;
    private long micros;
    private long reachMicros;
    private long coveredMicros;

    public void begin(long callStartMillis, long callMicros) {
        startMillis = callStartMillis;
        micros = callMicros;
        reachMicros = 0;
        coveredMicros = 0;
    }

    /** Children must come in the order that they began. */
    public void addChild(long childStartMillis, long childMicros) {
        long start = Math.max(-LONGEST_MILLIS, Math.min(LONGEST_MILLIS, childStartMillis - startMillis)) * GRAIN_MICROS;
        start = reachMicros > start && reachMicros - start < GRAIN_MICROS ? reachMicros : start;
        long end = start + Math.min(childMicros, LONGEST_MILLIS * GRAIN_MICROS);
        end = end - micros < GRAIN_MICROS ? end : micros;
        coveredMicros += Math.max(0, end - Math.max(start, reachMicros));
        reachMicros = Math.max(reachMicros, end);
    }

    public long micros() {
        return Math.max(0, micros - coveredMicros);
    }
}
