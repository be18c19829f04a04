package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which stored views answer a question: whole hours from the hour view, and the rest from a minute view if one will do. */
final class QueryPlan {
    private final StoredView hours;
    private final @Nullable StoredView minutes;
    private final long oldestMinute;
    private final String whyHours;
    private final LongPredicate lacksMinutes;
    private boolean metImportedHour;

    /** A range of one view, within one UTC day. */
    record Read(StoredView view, long fromMillis, long toMillis) {}

    /** The hour view comes first. {@code lacksMinutes} picks the hours that were imported without theirs. */
    QueryPlan(
            List<StoredView> views,
            Projection projection,
            RetentionWatermarks watermarks,
            long fromMillis,
            LongPredicate lacksMinutes) {
        this.lacksMinutes = lacksMinutes;
        hours = views.get(0);
        List<Dimension> needed =
                hours.dimensions().stream().filter(projection::needs).toList();
        minutes = views.stream()
                .filter(view -> view.resolution() == Resolution.MINUTE
                        && view.dimensions().containsAll(needed))
                .findFirst()
                .orElse(null);
        long kept = watermarks.of(Resolution.MINUTE);
        // The disk cap may have taken the first minutes of an hour. A range that reaches those takes the hour whole.
        oldestMinute = minutes == null ? Long.MAX_VALUE : fromMillis < kept ? Resolution.HOUR.ceil(kept) : kept;
        whyHours = minutes == null
                ? needed.stream().map(Dimension::name).sorted().collect(Collectors.joining(" with "))
                        + " is kept by the hour only"
                : "minutes before " + Instant.ofEpochMilli(kept) + " are no longer kept";
    }

    /** The nearest time at or before this one at which a range can start. */
    long floor(long millis) {
        return isByTheHour(millis) ? Resolution.HOUR.floor(millis) : millis;
    }

    long ceil(long millis) {
        return isByTheHour(millis) ? Resolution.HOUR.ceil(millis) : millis;
    }

    private boolean isByTheHour(long millis) {
        if (millis < oldestMinute) {
            return true;
        }
        long hour = Resolution.HOUR.floor(millis);
        boolean imported = hour != millis && lacksMinutes.test(hour);
        metImportedHour |= imported;
        return imported;
    }

    /** Why this minute cannot be read by itself, or null if it can. */
    @Nullable
    Caveat whyUnavailable(long minuteMillis) {
        if (minuteMillis < oldestMinute) {
            return new Caveat(Caveat.Reason.EXPIRED, "Some minutes are left out, as " + whyHours + ".");
        }
        return lacksMinutes.test(Resolution.HOUR.floor(minuteMillis))
                ? new Caveat(Caveat.Reason.NOT_IMPORTED, "Hours that were imported without minutes are left out.")
                : null;
    }

    Caveat widened(String what) {
        String why = metImportedHour ? "some calls were imported without their minutes" : whyHours;
        return new Caveat(Caveat.Reason.WIDENED, what + ", as " + why + ".");
    }

    /** Both ends must have been through {@link #floor} or {@link #ceil}. */
    List<Read> reads(long from, long to) {
        List<Read> reads = new ArrayList<>();
        for (long start = from; start < to; start = reads.get(reads.size() - 1).toMillis) {
            long wholeHoursEnd = Math.min(Resolution.HOUR.floor(to), Resolution.DAY.ceil(start + 1));
            reads.add(
                    start == Resolution.HOUR.floor(start) && wholeHoursEnd > start
                            ? new Read(hours, start, wholeHoursEnd)
                            : new Read(requireNonNull(minutes), start, Math.min(to, Resolution.HOUR.ceil(start + 1))));
        }
        return reads;
    }
}
