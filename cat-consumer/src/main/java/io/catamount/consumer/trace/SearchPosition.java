package io.catamount.consumer.trace;

/**
 * A place in the order of a search: by falling offset, and within a block by falling start and then id. None of these
 * changes as blocks are added or thinned, so pages neither overlap nor leave gaps.
 */
public record SearchPosition(long offset, long startMillis, long tieBreak) {}
