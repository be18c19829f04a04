package io.catamount.consumer.internal.history;

import java.util.List;
import java.util.Map;

/**
 * One hour of one domain's report.
 *
 * @param rows they hold each call once, and their keys lack only optional dimensions
 * @param minutes each is in the minute of its {@code firstMillis}, and goes to the minute views whose dimensions its key has
 */
public record ImportedHour(String report, String domain, long hourMillis, List<Row> rows, List<Row> minutes) {
    /** The value of a dimension that CAT's export did not give. */
    public static final String UNKNOWN = "(unknown)";

    /** The key has values by the names of their dimensions. */
    public record Row(Map<String, String> key, ImportedCalls calls) {}

    public long count() {
        return rows.stream().mapToLong(row -> row.calls().count()).sum();
    }
}
