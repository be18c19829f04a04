package io.catamount.consumer.internal.retention;

import java.time.Duration;

/** The start times that a tree may have: no older than reports are kept, and at most an hour ahead. Safe for any thread. */
public record AcceptedTimes(RetentionClock retentionClock, Duration reportRetention) {
    public static final Duration MAX_AHEAD = Duration.ofHours(1);

    public long earliestMillis(long nowMillis) {
        return retentionClock.cutoffMillis(nowMillis, reportRetention);
    }

    public long latestMillis(long nowMillis) {
        return nowMillis + MAX_AHEAD.toMillis();
    }
}
