package io.catamount.server.internal.prometheus;

import static io.catamount.consumer.store.Resolution.HOUR;
import static io.catamount.consumer.store.Resolution.MINUTE;

import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.server.internal.prometheus.schema.Hints;
import io.catamount.server.internal.prometheus.schema.Query;
import java.util.Arrays;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * The times of a query's samples: the end of each minute that is over, or of each hour where only hours are kept. A sample holds
 * what began before its time. Immutable.
 *
 * <p>Prometheus extends a rate to the edges of its window, but never back past the time at which the counter would have been
 * zero. A counter that began with the range would so lose up to a minute of it. Counting therefore starts earlier, at times that
 * are not sent.
 */
final class ReadTimeline {
    private static final long LEAD_MILLIS = 5 * MINUTE.millis();

    /** The wait for a minute's last calls. Prometheus extends a rate in full over a gap of up to 66 s, so it cannot be longer. */
    private static final long SETTLE_MILLIS = 5_000;

    private static final int MAX_TIMES = 150_000;

    /** Of a counter that never falls, these use only the first and the last sample in their window. */
    private static final Set<String> END_TO_END_FUNCTIONS = Set.of("rate", "increase");

    /** From when reports are kept by the hour and by the minute, the present, and the later hours that have no minutes. */
    record Kept(long hoursFromMillis, long minutesFromMillis, long nowMillis, LongPredicate lacksMinutes) {
        Kept(long hoursFromMillis, long minutesFromMillis, long nowMillis) {
            this(hoursFromMillis, minutesFromMillis, nowMillis, hour -> false);
        }

        Kept {
            hoursFromMillis =
                    HOUR.ceil(Math.max(hoursFromMillis, Math.max(0, nowMillis - RetentionPolicy.LONGEST_MILLIS)));
            minutesFromMillis = HOUR.ceil(Math.max(minutesFromMillis, 0));
        }

        Kept withoutMinutesIn(LongPredicate hours) {
            return new Kept(hoursFromMillis, minutesFromMillis, nowMillis, hours);
        }

        long floor(long millis) {
            return (isByTheHour(millis) ? HOUR : MINUTE).floor(millis);
        }

        long ceil(long millis) {
            return (isByTheHour(millis) ? HOUR : MINUTE).ceil(millis);
        }

        private boolean isByTheHour(long millis) {
            return millis < minutesFromMillis || lacksMinutes.test(HOUR.floor(millis));
        }
    }

    private final long[] times;
    private final long startMillis;
    private final long windowMillis;

    private ReadTimeline(long[] times, long startMillis, long windowMillis) {
        this.times = times;
        this.startMillis = startMillis;
        this.windowMillis = windowMillis;
    }

    /** With {@code onlyRising}, the series are all counters that never fall, and times that the query cannot use are left out. */
    static ReadTimeline of(Query query, Kept kept, boolean onlyRising) {
        Hints hints = query.getHints();
        boolean hinted = hints.getEndMillis() != 0;
        long start = Math.max(query.getStartMillis(), hinted ? hints.getStartMillis() : Long.MIN_VALUE);
        long end = Math.min(query.getEndMillis(), hinted ? hints.getEndMillis() : Long.MAX_VALUE);
        long from = Math.max(start, kept.hoursFromMillis);
        long to = Math.min(end, kept.nowMillis - SETTLE_MILLIS);
        if (from > to) {
            return new ReadTimeline(new long[0], start, 0);
        }
        long first = kept.ceil(from);
        long last = kept.floor(to);
        long lead = Math.max(kept.hoursFromMillis, kept.floor(first - LEAD_MILLIS));
        long window = Math.max(LEAD_MILLIS, Math.min(hints.getWindowMillis(), RetentionPolicy.LONGEST_MILLIS));
        boolean oneRate = onlyRising
                && END_TO_END_FUNCTIONS.contains(hints.getFunction())
                // Between two far samples, Prometheus would extend the rate over any time that has none.
                && end - last <= MINUTE.millis() + SETTLE_MILLIS
                && start >= end - Math.max(0, hints.getWindowMillis());
        LongStream times;
        if (first > last) {
            times = LongStream.empty();
        } else if (hints.getFunction().equals("series")) {
            times = LongStream.of(kept.floor(from), last).distinct();
        } else if (oneRate) {
            times = LongStream.of(lead, first, last).distinct();
        } else {
            times = LongStream.iterate(lead, time -> time <= last, time -> kept.ceil(time + 1));
        }
        long[] all = times.limit(MAX_TIMES + 1).toArray();
        if (all.length > MAX_TIMES) {
            throw ReadBudget.exceeded("has over " + MAX_TIMES + " samples in each series");
        }
        return new ReadTimeline(all, first, window);
    }

    int size() {
        return times.length;
    }

    long millis(int index) {
        return times[index];
    }

    /** Of the first time that is not before this one. */
    int indexOf(long millis) {
        int found = Arrays.binarySearch(times, millis);
        return found < 0 ? -found - 1 : found;
    }

    boolean isSent(int index) {
        return times[index] >= startMillis;
    }

    /** Whether the step that ends at this index is one minute. */
    boolean endsAMinute(int index) {
        return times[index] - times[index - 1] == MINUTE.millis();
    }

    /** Where the zeros of a counter begin that first rises at this index: early enough for every window that holds the rise. */
    int zerosBefore(int index) {
        return indexOf(times[index - 1] - windowMillis);
    }
}
