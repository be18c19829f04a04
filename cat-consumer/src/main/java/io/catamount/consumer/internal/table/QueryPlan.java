package io.catamount.consumer.internal.table;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.Horizons;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Which stored views answer a range: whole hours from the hour view, and the ends from a minute view if one will do. */
record QueryPlan(long fromMillis, long toMillis, List<Read> reads, List<Caveat> caveats) {
    record Read(View view, long fromMillis, long toMillis) {}

    /**
     * Plans a range of whole minutes.
     *
     * @param views the hour view first
     * @param byMinute whether the caller wants single minutes even within whole hours
     */
    static QueryPlan of(List<View> views, Set<String> needed, long from, long to, boolean byMinute, Horizons horizons) {
        View hours = views.get(0);
        View minutes = views.stream()
                .filter(view ->
                        view.resolution() == Resolution.MINUTE && view.names().containsAll(needed))
                .findFirst()
                .orElse(null);
        long oldestMinute = minutes == null ? Long.MAX_VALUE : horizons.of(Resolution.MINUTE);
        if (from == to) {
            return new QueryPlan(from, to, List.of(), List.of());
        }
        if (minutes != null && byMinute && from >= oldestMinute) {
            return new QueryPlan(from, to, List.of(new Read(minutes, from, to)), List.of());
        }
        long start = byMinute || from < oldestMinute ? Resolution.HOUR.floor(from) : from;
        long end = byMinute || to <= oldestMinute ? Resolution.HOUR.ceil(to) : to;
        long firstHour = Math.min(Resolution.HOUR.ceil(start), end);
        long lastHour = Math.max(Resolution.HOUR.floor(end), firstHour);
        List<Read> reads = Stream.of(
                        new Read(minutes == null ? hours : minutes, start, firstHour),
                        new Read(hours, firstHour, lastHour),
                        new Read(minutes == null ? hours : minutes, lastHour, end))
                .filter(read -> read.fromMillis < read.toMillis)
                .toList();
        if (start == from && end == to && !byMinute) {
            return new QueryPlan(from, to, reads, List.of());
        }
        String why = minutes == null
                ? String.join(" with ", new TreeSet<>(needed)) + " is kept by the hour only"
                : "minutes before " + Instant.ofEpochMilli(oldestMinute) + " are no longer kept";
        String message = (byMinute ? "The series is by the hour" : "Widened to whole hours") + ", as " + why + ".";
        return new QueryPlan(start, end, reads, List.of(new Caveat(Caveat.Reason.WIDENED, message)));
    }
}
