package io.catamount.analyzers.internal.diagnosis;

import io.catamount.consumer.report.BadQueryException;
import java.time.Instant;

/** What a diagnosis is asked: an environment, a range, and the earlier one that it is held against. Both are half-open. */
public record ComparedRanges(
        String environment, long earlierFromMillis, long earlierToMillis, long fromMillis, long toMillis) {
    /** Throws {@link BadQueryException} unless the earlier range has ended when the other starts. */
    public ComparedRanges {
        if (earlierToMillis > fromMillis) {
            throw new BadQueryException("the earlier range must have ended when the other starts, but it ends at "
                    + Instant.ofEpochMilli(earlierToMillis) + ", after " + Instant.ofEpochMilli(fromMillis));
        }
    }
}
