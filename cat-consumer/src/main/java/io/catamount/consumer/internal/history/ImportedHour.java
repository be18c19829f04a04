package io.catamount.consumer.internal.history;

import io.catamount.consumer.store.Resolution;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;

/**
 * One hour of one domain's report.
 *
 * @param rows they hold each call once, and their keys lack only optional dimensions
 * @param minutes each is in the minute of its {@code firstMillis}, and goes to the minute views whose dimensions its key has
 */
public record ImportedHour(String report, String domain, long hourMillis, List<Row> rows, List<Row> minutes) {
    /** The value of a dimension that CAT's export did not give. */
    public static final String UNKNOWN = "(unknown)";

    /** CAT and this server both count an hour's trees for three minutes after it. */
    private static final Duration SETTLING = Duration.ofMinutes(5);

    /** The key has values by the names of their dimensions. */
    public record Row(Map<String, String> key, ImportedCalls calls) {}

    public long count() {
        return rows.stream().mapToLong(row -> row.calls().count()).sum();
    }

    /** The start of the first hour that cannot be imported yet. */
    public static long firstUnfinished(long nowMillis) {
        return Resolution.HOUR.floor(nowMillis - SETTLING.toMillis());
    }

    /** Words for some hours, given by their starts. There must be one at least. */
    public static String describe(NavigableSet<Long> hours) {
        return hours.size() == 1
                ? "the hour from " + Instant.ofEpochMilli(hours.first())
                : hours.size() + " hours between " + Instant.ofEpochMilli(hours.first()) + " and "
                        + Instant.ofEpochMilli(hours.last() + Resolution.HOUR.millis());
    }
}
