package io.catamount.analyzers.internal.changes;

/** The same key in both ranges. */
record RowPair(RowSummary before, RowSummary after) {
    static final RowPair NONE = new RowPair(RowSummary.NONE, RowSummary.NONE);
}
