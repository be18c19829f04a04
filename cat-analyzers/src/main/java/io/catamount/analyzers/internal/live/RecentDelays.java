package io.catamount.analyzers.internal.live;

import java.util.Arrays;

/** How long one domain's requests have lately taken to arrive, in whole seconds. One thread at a time. */
final class RecentDelays {
    private static final long HALF_MILLIS = LiveView.RESOURCE_SECONDS * 1_000L / 2;

    /** A source that exports at intervals is a little later now and then. */
    private static final long JITTER_MILLIS = 500;

    /** A second is settled once this share of calls has arrived, so that a few late ones do not hold it back. */
    private static final double COVERED_SHARE = 0.98;

    /** A longer delay is a slow clock or a backlog, and must not hide what the other hosts are doing now. */
    private static final long LONGEST_EXPORT_MILLIS = 12_000;

    private long[] current = new long[LiveView.RESOURCE_SECONDS];
    private long[] previous = new long[LiveView.RESOURCE_SECONDS];
    private long currentSinceMillis;

    /** The delay is not negative. */
    void add(long delayMillis, long nowMillis) {
        if (nowMillis - currentSinceMillis >= HALF_MILLIS) {
            long[] emptied = previous;
            Arrays.fill(emptied, 0);
            previous = current;
            current = emptied;
            currentSinceMillis = nowMillis;
        }
        if (delayMillis <= LONGEST_EXPORT_MILLIS) {
            current[(int) ((delayMillis + JITTER_MILLIS) / 1_000)]++;
        }
    }

    /** How many of the newest seconds, the running one included, still lack calls that are on their way. */
    int unsettledSeconds() {
        double wanted = COVERED_SHARE
                * (double)
                        (Arrays.stream(current).sum() + Arrays.stream(previous).sum());
        int seconds = 0;
        for (long covered = current[0] + previous[0];
                covered < wanted;
                covered += current[seconds] + previous[seconds]) {
            seconds++;
        }
        return LiveAnswer.LEAST_UNSETTLED_SECONDS + seconds;
    }
}
