package io.catamount.analyzers.internal.changes;

/** The same key in both ranges. */
record Pair(Tally before, Tally after) {
    static final Pair NONE = new Pair(Tally.NONE, Tally.NONE);
}
