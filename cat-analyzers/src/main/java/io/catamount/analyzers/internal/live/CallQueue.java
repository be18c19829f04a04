package io.catamount.analyzers.internal.live;

import java.util.Arrays;

/**
 * One domain's single calls that have yet to be counted, in two words each. One thread at a time.
 *
 * <p>A block has a few calls for each of many domains, and a domain's nodes leave the processor's cache between two blocks. So calls
 * wait here until there are thousands, or someone reads the domain.
 */
final class CallQueue {
    static final int BYTES_PER_CALL = 2 * Long.BYTES;

    // The first word has a time above these. The second has the duration above the label's number.
    private static final int FAILED = 1;
    private static final int IS_ROOT = 2;
    private static final int IS_CLOCK = 4;
    private static final int LEVEL_SHIFT = 3;
    private static final int TIME_SHIFT = 8;
    private static final int LEVEL_MASK = (1 << (TIME_SHIFT - LEVEL_SHIFT)) - 1;
    private static final int LABEL_MASK = (1 << LabelTable.NUMBER_BITS) - 1;
    private static final int MIN_WORDS = 32;

    private long[] words = new long[MIN_WORDS];
    private int size;
    private long lastMillis = -1;

    int size() {
        return size / 2;
    }

    /** See {@link DomainCounter#count}. */
    void add(int level, int label, long endMicros, long micros, boolean failed, boolean root, long nowMillis) {
        if (nowMillis != lastMillis) {
            lastMillis = nowMillis;
            append(IS_CLOCK, nowMillis);
        }
        append(
                endMicros << TIME_SHIFT | level << LEVEL_SHIFT | (root ? IS_ROOT : 0) | (failed ? FAILED : 0),
                micros << LabelTable.NUMBER_BITS | label);
    }

    private void append(long first, long second) {
        if (size == words.length) {
            words = Arrays.copyOf(words, 2 * size);
        }
        words[size] = first;
        words[size + 1] = second;
        size += 2;
    }

    /** Counts the calls as of when they came. */
    void drainTo(DomainCounter counter) {
        int end = size;
        size = 0;
        lastMillis = -1;
        for (int at = 0; at < end; at += 2) {
            long first = words[at];
            long second = words[at + 1];
            if ((first & IS_CLOCK) != 0) {
                counter.moveTo(second);
            } else {
                counter.count(
                        (int) (first >>> LEVEL_SHIFT) & LEVEL_MASK,
                        (int) second & LABEL_MASK,
                        first >> TIME_SHIFT,
                        second >>> LabelTable.NUMBER_BITS,
                        (first & FAILED) != 0,
                        (first & IS_ROOT) != 0);
            }
        }
        counter.saveGaps();
    }

    /** Gives up the room for more than so many calls. It must be empty. */
    void shrinkTo(int calls) {
        if (words.length > 4 * calls) {
            words = new long[MIN_WORDS];
        }
    }
}
