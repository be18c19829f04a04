package io.catamount.consumer.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Is shown a report minute by minute, the earliest first.  */
public interface MinuteVisitor {
    /** The fields of a row. For one thread. */
    interface Figures {
        Map<String, @Nullable Object> describe(boolean inDetail);
    }

    /**
     * One row that has calls. The visitor may keep it, and have it described later.
     *
     * @param key its values in the dimensions of the result's {@code by}
     * @param lowerBound whether some of its calls may be in an overflow row
     */
    void row(long minuteMillis, List<String> key, Figures figures, boolean lowerBound);

    /** Keys were folded in this minute, so one that has no row may have had calls. */
    void capped(long minuteMillis);

    /** The dimensions that were asked for are not kept, or no longer kept, for this minute. */
    void unavailable(long minuteMillis);

    /** This minute was neither imported nor counted. Such minutes are shown after all the others. */
    default void unrecorded(long minuteMillis) {}
}
