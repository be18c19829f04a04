package io.catamount.consumer.internal.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the lag of counting in seconds. Trees differ in cost a hundredfold, so the backlog may be as many as were lately
 * counted in five seconds. Safe for any thread.
 *
 * <p>A backlog that is not the traffic's doing, after a crash or while the store was down, is <i>excused</i>: CAT's clients
 * drop what is not read. A tenth of the counting then goes to working it off.
 */
final class BacklogLimit {
    /** Lets an idle server take a burst. */
    static final long LEAST_TREES = 20_000;

    /** Twice the lag allowed, so that a checkpoint's pause does not look like a slow machine. */
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Deque<Sample> window = new ArrayDeque<>();
    private long excusedTrees;
    private boolean excusing;

    private record Sample(long nanos, long counted) {}

    BacklogLimit(long nowNanos, long accepted, long counted) {
        window.add(new Sample(nowNanos, counted));
        excusedTrees = accepted - counted;
    }

    /** Call it about once a second. {@code stalled} says that counting waits for something other than the processors. */
    synchronized void tick(long nowNanos, long accepted, long counted, boolean stalled) {
        long backlog = accepted - counted;
        excusedTrees = stalled || excusing
                ? backlog
                : Math.max(0, Math.min(backlog, excusedTrees - (counted - window.getLast().counted) / 10));
        excusing = stalled;
        if (window.getLast().nanos == nowNanos && window.size() > 1) {
            window.removeLast();
        }
        window.add(new Sample(nowNanos, counted));
        while (nowNanos - window.element().nanos > WINDOW_NANOS) {
            window.remove();
        }
    }

    synchronized boolean allows(long accepted, long counted) {
        return excusing
                || accepted - counted - excusedTrees < Math.max(LEAST_TREES, (counted - window.element().counted) / 2);
    }
}
