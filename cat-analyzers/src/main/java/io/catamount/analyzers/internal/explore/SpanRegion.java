package io.catamount.analyzers.internal.explore;

/** A part of a heat map: a half-open range of time, and one of durations. */
public record SpanRegion(long fromMillis, long toMillis, long minMicros, long maxMicros) {
    public static final SpanRegion NOTHING = new SpanRegion(0, 0, 0, 0);

    boolean holds(long startMillis, long micros) {
        return startMillis >= fromMillis && startMillis < toMillis && micros >= minMicros && micros < maxMicros;
    }
}
