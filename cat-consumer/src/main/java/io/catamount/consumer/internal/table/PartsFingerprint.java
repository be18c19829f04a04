package io.catamount.consumer.internal.table;

import java.util.SplittableRandom;

/**
 * Stands for a set of parts. A part never changes and its id is never used again, so whatever was worked out from some
 * parts is good for as long as the store has the same ones. Late data is a new part, and thus needs to tell nobody.
 */
final class PartsFingerprint {
    static final long OF_NOTHING = 0;

    private PartsFingerprint() {}

    /** That of several parts is the sum of theirs. */
    static long of(long partId) {
        return new SplittableRandom(partId).nextLong();
    }
}
