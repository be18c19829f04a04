package io.catamount.consumer.report;

import io.catamount.consumer.analyzer.Cell;
import java.util.List;

/** Is shown a report minute by minute, the earliest first. It should be quick, since checkpoints wait for it. */
public interface MinuteVisitor {
    /**
     * One row that has calls. The cell is the visitor's to keep.
     *
     * @param key its values in the dimensions of the result's {@code by}
     * @param lowerBound whether some of its calls may be in an overflow row
     */
    void row(long minuteMillis, List<String> key, Cell<?> cell, boolean lowerBound);

    /** Keys were folded in this minute, so one that has no row may have had calls. */
    void capped(long minuteMillis);

    /** The dimensions that were asked for are not kept, or no longer kept, for this minute. */
    void unavailable(long minuteMillis);
}
