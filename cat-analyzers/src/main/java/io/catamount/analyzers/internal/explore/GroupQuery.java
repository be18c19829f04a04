package io.catamount.analyzers.internal.explore;

import java.util.List;

/**
 * Asks for the selected spans' figures by the values of some keys.
 *
 * @param stepStarts in ascending order. Empty for no series
 */
public record GroupQuery(SpanSelection selection, List<String> by, List<Long> stepStarts, boolean seriesInRows) {
    public static final int MAX_KEYS = 3;
}
