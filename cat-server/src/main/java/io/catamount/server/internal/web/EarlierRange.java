package io.catamount.server.internal.web;

import io.catamount.consumer.report.Step;
import io.catamount.server.internal.web.QueryRanges.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the range to compare the current one with. While the current one is still running, the earlier one stops at the same point.
 *
 * @param period the calendar period that the current range is, if it was asked for as one
 * @param soFarMillis the end of the minute under way
 */
record EarlierRange(Range current, @Nullable Step period, ZoneId zone, long soFarMillis) {
    Range previous() {
        long from = current.fromMillis();
        return period == null
                ? asFarAsCurrent(new Range(from - current.lengthMillis(), from), false)
                : asFarAsCurrent(
                        new Range(period.plus(from, -1), from), period.unit().isDateBased());
    }

    Range oneAgo(ChronoUnit unit) {
        ZonedDateTime from = at(current.fromMillis());
        ZonedDateTime earlierFrom = from.minus(1, unit);
        if (period != null) {
            if (period.unit().compareTo(unit) > 0) {
                throw new ProblemException(
                        400, "compare must go back at least as far as the period is long; try compare=previous.");
            }
            return asFarAsCurrent(
                    QueryRanges.holding(period, millis(earlierFrom)),
                    period.unit().isDateBased());
        }
        ZonedDateTime to = at(current.toMillis());
        ZonedDateTime earlierTo = to.minus(1, unit);
        // February has no 30th, and a night may lack an hour or have it twice. Then only the length can be kept.
        boolean mirrored = earlierFrom.plus(1, unit).equals(from)
                && earlierTo.plus(1, unit).equals(to)
                && earlierTo.isAfter(earlierFrom);
        long start = millis(earlierFrom);
        return asFarAsCurrent(
                new Range(start, mirrored ? millis(earlierTo) : start + current.lengthMillis()), mirrored);
    }

    /** Traffic follows local time, so noon is compared with noon even on a day of 23 hours. */
    private Range asFarAsCurrent(Range earlier, boolean byWallClock) {
        if (soFarMillis <= current.fromMillis() || soFarMillis >= current.toMillis()) {
            return earlier;
        }
        long end = earlier.fromMillis() + soFarMillis - current.fromMillis();
        Duration onTheWall = Duration.between(
                at(current.fromMillis()).toLocalDateTime(), at(soFarMillis).toLocalDateTime());
        if (byWallClock && onTheWall.toMillis() > 0) {
            end = millis(
                    at(earlier.fromMillis()).toLocalDateTime().plus(onTheWall).atZone(zone));
        }
        return new Range(earlier.fromMillis(), Math.min(earlier.toMillis(), end));
    }

    private ZonedDateTime at(long millis) {
        return Instant.ofEpochMilli(millis).atZone(zone);
    }

    private static long millis(ZonedDateTime time) {
        return time.toInstant().toEpochMilli();
    }
}
