package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.PastCalls;
import io.catamount.analyzers.node.StatisticNode;
import java.util.Arrays;

/**
 * The last seconds of some numbered places, which are the paths of a call tree or one resource. One thread at a time.
 *
 * <p>It is one ring of words, used again and again. A {@link StatisticNode} has objects for each second, and a wide fleet's million of
 * those would be most of the collector's work. So nodes are filled only for a reader.
 */
final class SecondCounts {
    private static final int COMPLETED = 0;
    private static final int RT = 1;
    private static final int BUSY = 2;
    private static final int FAILED = 3;
    private static final int BLOCKED = 4;
    private static final int WORDS = 5;

    private static final long SECOND_MICROS = 1_000_000;
    private static final int NONE = -1;

    private final int seconds;
    private final int slotWords;

    /** Each slot is the second that it is for, counted from the epoch, and then the words of each place. */
    private final long[] words;

    // Most calls are of the same second as the last, and need no division.
    private long lastSecond = Long.MIN_VALUE;
    private int lastStart;

    SecondCounts(int seconds, int places) {
        this.seconds = seconds;
        slotWords = 1 + places * WORDS;
        words = new long[seconds * slotWords];
    }

    static int bytesPerPlace(int seconds) {
        return seconds * WORDS * Long.BYTES;
    }

    /** Counts a call in the second in which it ended, and its running time in each second that it ran. */
    void add(int place, long endMicros, long micros, boolean failed) {
        long second = endMicros / SECOND_MICROS;
        long within = Math.min(micros, endMicros - second * SECOND_MICROS);
        int start = open(second);
        if (start == NONE) {
            return;
        }
        int at = start + place * WORDS;
        words[at + COMPLETED]++;
        words[at + RT] += micros;
        words[at + BUSY] += within;
        if (failed) {
            words[at + FAILED]++;
        }
        for (long left = micros - within; left > 0 && (start = open(--second)) != NONE; left -= SECOND_MICROS) {
            words[start + place * WORDS + BUSY] += Math.min(left, SECOND_MICROS);
        }
    }

    void add(int place, long timeMillis, PastCalls calls) {
        int start = open(timeMillis / 1_000);
        if (start != NONE) {
            int at = start + place * WORDS;
            words[at + COMPLETED] += calls.completed();
            words[at + RT] += calls.rtMicros();
            words[at + BUSY] += calls.busyMicros();
            words[at + FAILED] += calls.failed();
            words[at + BLOCKED] += calls.blocked();
        }
    }

    /** Where the second's places start, or {@link #NONE} if a later second has taken its slot. */
    private int open(long second) {
        if (second != lastSecond) {
            int slot = slotOf(second);
            if (words[slot] > second) {
                return NONE;
            }
            if (words[slot] < second) {
                words[slot] = second;
                Arrays.fill(words, slot + 1, slot + slotWords, 0);
            }
            lastSecond = second;
            lastStart = slot + 1;
        }
        return lastStart;
    }

    private int slotOf(long second) {
        return Math.floorMod(second, seconds) * slotWords;
    }

    /** Adds a place's seconds within the range to the node. The least duration is not kept. */
    void addTo(StatisticNode node, int place, long fromMillis, long toMillis) {
        for (long millis = fromMillis; millis < toMillis; millis += 1_000) {
            int slot = slotOf(millis / 1_000);
            int at = slot + 1 + place * WORDS;
            if (words[slot] == millis / 1_000 && hasAny(at)) {
                node.addPast(
                        millis,
                        toMillis - 1,
                        new PastCalls(
                                words[at + COMPLETED],
                                words[at + FAILED],
                                words[at + BLOCKED],
                                words[at + RT],
                                0,
                                words[at + BUSY]));
            }
        }
    }

    /** Those that completed or were blocked. */
    long callsSince(int place, long fromMillis) {
        long calls = 0;
        for (int slot = 0; slot < words.length; slot += slotWords) {
            int at = slot + 1 + place * WORDS;
            calls += words[slot] >= fromMillis / 1_000 ? words[at + COMPLETED] + words[at + BLOCKED] : 0;
        }
        return calls;
    }

    /** A call that was only running counts too. */
    boolean hasAnySince(int place, long fromMillis) {
        for (int slot = 0; slot < words.length; slot += slotWords) {
            if (words[slot] >= fromMillis / 1_000 && hasAny(slot + 1 + place * WORDS)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAny(int at) {
        return (words[at + COMPLETED] | words[at + BUSY] | words[at + BLOCKED]) != 0;
    }

    /** Gives each place the number that is given for it, or drops it if that is negative. So many are left, in their old order. */
    void renumber(int[] numbers, int left) {
        for (int start = 1; start < words.length; start += slotWords) {
            for (int place = 0; place < numbers.length; place++) {
                if (numbers[place] >= 0) {
                    System.arraycopy(words, start + place * WORDS, words, start + numbers[place] * WORDS, WORDS);
                }
            }
            Arrays.fill(words, start + left * WORDS, start - 1 + slotWords, 0);
        }
    }

    SecondCounts copy(int places) {
        SecondCounts copy = new SecondCounts(seconds, places);
        for (int slot = 0; slot < seconds; slot++) {
            System.arraycopy(
                    words, slot * slotWords, copy.words, slot * copy.slotWords, Math.min(slotWords, copy.slotWords));
        }
        return copy;
    }
}
