package io.catamount.consumer.trace;

import java.util.Comparator;

/**
 * A place in the order of a search: by falling offset, and within a block by falling start and then id. None of these
 * changes as blocks are added or thinned, so pages neither overlap nor leave gaps.
 */
public record SearchPosition(long offset, long startMillis, long tieBreak) {
    static final Comparator<SearchPosition> NEWEST_FIRST = Comparator.comparingLong(SearchPosition::offset)
            .thenComparingLong(SearchPosition::startMillis)
            .thenComparingLong(SearchPosition::tieBreak)
            .reversed();

    /** Just before all that is older than this offset. */
    static SearchPosition past(long offset) {
        return new SearchPosition(offset - 1, Long.MAX_VALUE, Long.MAX_VALUE);
    }
}
