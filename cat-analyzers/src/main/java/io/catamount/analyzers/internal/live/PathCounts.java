package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.PastCalls;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The last seconds of each numbered place in a call tree: one array a second, reused. One thread at a time. */
final class PathCounts {
    private static final int COMPLETED = 0;
    private static final int RT = 1;
    private static final int BUSY = 2;
    private static final int FAILED = 3;
    private static final int BLOCKED = 4;
    private static final int WORDS = 5;

    static final int BYTES_PER_PATH = LiveView.TREE_SECONDS * WORDS * Long.BYTES;

    private static final long SECOND_MICROS = 1_000_000;

    /** The second, counted from the epoch, that each array is for. */
    private final long[] seconds = new long[LiveView.TREE_SECONDS];

    private final long[][] counts;

    PathCounts(int capacity) {
        counts = new long[LiveView.TREE_SECONDS][capacity * WORDS];
    }

    /** Counts a call in the second in which it ended, and its running time in each second that it ran. */
    void add(int path, long endMicros, long micros, boolean failed) {
        long second = endMicros / SECOND_MICROS;
        long within = Math.min(micros, endMicros - second * SECOND_MICROS);
        long[] words = open(second);
        if (words == null) {
            return;
        }
        int at = path * WORDS;
        words[at + COMPLETED]++;
        words[at + RT] += micros;
        words[at + BUSY] += within;
        if (failed) {
            words[at + FAILED]++;
        }
        for (long left = micros - within; left > 0 && (words = open(--second)) != null; left -= SECOND_MICROS) {
            words[at + BUSY] += Math.min(left, SECOND_MICROS);
        }
    }

    void add(int path, long timeMillis, PastCalls calls) {
        long[] words = open(timeMillis / 1_000);
        if (words != null) {
            int at = path * WORDS;
            words[at + COMPLETED] += calls.completed();
            words[at + RT] += calls.rtMicros();
            words[at + BUSY] += calls.busyMicros();
            words[at + FAILED] += calls.failed();
            words[at + BLOCKED] += calls.blocked();
        }
    }

    /** Null if a later second has taken its place. */
    private long @Nullable [] open(long second) {
        int slot = Math.floorMod(second, LiveView.TREE_SECONDS);
        if (seconds[slot] < second) {
            seconds[slot] = second;
            Arrays.fill(counts[slot], 0);
        }
        return seconds[slot] == second ? counts[slot] : null;
    }

    /** Null if there is nothing in that second. The least duration is not kept. */
    @Nullable
    PastCalls get(int path, long timeMillis) {
        int slot = Math.floorMod(timeMillis / 1_000, LiveView.TREE_SECONDS);
        long[] words = counts[slot];
        int at = path * WORDS;
        return seconds[slot] == timeMillis / 1_000 && hasAny(slot, path)
                ? new PastCalls(
                        words[at + COMPLETED],
                        words[at + FAILED],
                        words[at + BLOCKED],
                        words[at + RT],
                        0,
                        words[at + BUSY])
                : null;
    }

    boolean hasAnySince(int path, long fromMillis) {
        for (int slot = 0; slot < seconds.length; slot++) {
            if (seconds[slot] >= fromMillis / 1_000 && hasAny(slot, path)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAny(int slot, int path) {
        long[] words = counts[slot];
        int at = path * WORDS;
        return (words[at + COMPLETED] | words[at + BUSY] | words[at + BLOCKED]) != 0;
    }

    /** Gives each path the number that is given for it, or drops it if that is negative. So many are left, in their old order. */
    void renumber(int[] numbers, int left) {
        for (long[] words : counts) {
            for (int path = 0; path < numbers.length; path++) {
                if (numbers[path] >= 0) {
                    System.arraycopy(words, path * WORDS, words, numbers[path] * WORDS, WORDS);
                }
            }
            Arrays.fill(words, left * WORDS, words.length, 0);
        }
    }

    PathCounts copy(int capacity) {
        PathCounts copy = new PathCounts(capacity);
        for (int slot = 0; slot < seconds.length; slot++) {
            copy.seconds[slot] = seconds[slot];
            System.arraycopy(counts[slot], 0, copy.counts[slot], 0, Math.min(counts[slot].length, capacity * WORDS));
        }
        return copy;
    }
}
