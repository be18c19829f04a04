package io.catamount.remoting.codec;

import java.util.Arrays;
import java.util.OptionalLong;

/**
 * Works out the time zone of a PT1 tree, whose times are local and whose zone is not sent.
 *
 * <p>There are two clues: the tree has most likely just ended, and its id holds the UTC hour in which it ran. The first
 * of these that agrees with the id wins: the zone in which the tree has just ended; UTC+8, which CAT assumes; the
 * whole-hour zone that the id implies.
 */
final class ClientZone {
    private static final long MINUTE = 60_000;
    private static final long QUARTER = 15 * MINUTE;
    private static final long HOUR = 60 * MINUTE;
    private static final long CAT_DEFAULT = 8 * HOUR;

    /** An id can be minted by the caller a moment before the tree starts. */
    private static final long ID_SLACK = 10_000;

    /** The offsets in use that are not whole hours, in minutes, sorted. */
    private static final long[] ODD_ZONES = {-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825};

    private ClientZone() {}

    static long offsetMillis(long localStart, long durationMillis, OptionalLong idHour, long nowMillis) {
        long live = Math.floorDiv(localStart + durationMillis - nowMillis + QUARTER / 2, QUARTER) * QUARTER;
        long byId = idHour.isPresent() ? Math.floorDiv(localStart, HOUR) * HOUR - idHour.getAsLong() : Long.MAX_VALUE;
        if (!isZone(byId)) {
            return isZone(live) ? live : CAT_DEFAULT;
        }
        if (isZone(live) && runsInHour(localStart - live, durationMillis, idHour.getAsLong())) {
            return live;
        }
        return runsInHour(localStart - CAT_DEFAULT, durationMillis, idHour.getAsLong()) ? CAT_DEFAULT : byId;
    }

    private static boolean runsInHour(long start, long durationMillis, long hour) {
        return start + durationMillis >= hour - ID_SLACK && start < hour + HOUR + ID_SLACK;
    }

    private static boolean isZone(long offset) {
        return offset % HOUR == 0
                ? offset >= -12 * HOUR && offset <= 14 * HOUR
                : Arrays.binarySearch(ODD_ZONES, offset / MINUTE) >= 0;
    }
}
