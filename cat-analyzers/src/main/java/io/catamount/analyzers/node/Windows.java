package io.catamount.analyzers.node;

import io.catamount.common.time.Clock;
import io.catamount.common.window.WindowClock;

/**
 * How a node keeps time. Give related nodes the same one, so that they agree on the time even when the clock steps back.
 *
 * @param bucketsPerSecond must divide 1,000
 * @param secondsKept the length of the node's "minute", from 2 to 3,600
 */
public record Windows(WindowClock clock, int bucketsPerSecond, int secondsKept) {
    public Windows {
        if (bucketsPerSecond < 1 || 1_000 % bucketsPerSecond != 0) {
            throw new IllegalArgumentException("a second cannot be cut into " + bucketsPerSecond + " equal buckets");
        }
        if (secondsKept < 2 || secondsKept > 3_600) {
            throw new IllegalArgumentException("a node keeps from 2 to 3,600 seconds, not " + secondsKept);
        }
    }

    /** Sentinel's: half-second buckets, kept for a minute. */
    public static Windows of(Clock clock) {
        return new Windows(WindowClock.of(clock), 2, 60);
    }
}
