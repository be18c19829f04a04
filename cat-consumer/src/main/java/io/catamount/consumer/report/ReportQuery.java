package io.catamount.consumer.report;

import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A question to one report. The range is half-open, and is widened to whole minutes.
 *
 * @param filters the values that some dimensions must have
 * @param by the dimension to give a row for each value of; null means the first that is not filtered
 * @param step the spacing of a series of totals; null means no series
 */
public record ReportQuery(
        String domain,
        long fromMillis,
        long toMillis,
        Map<String, String> filters,
        @Nullable String by,
        @Nullable Resolution step) {
    public ReportQuery {
        if (fromMillis > toMillis) {
            throw new BadQueryException("from (" + Instant.ofEpochMilli(fromMillis) + ") is after to ("
                    + Instant.ofEpochMilli(toMillis) + ")");
        }
        fromMillis = Resolution.MINUTE.floor(fromMillis);
        toMillis = Resolution.MINUTE.ceil(toMillis);
        filters = Map.copyOf(filters);
    }

    public ReportQuery(String domain, long fromMillis, long toMillis, Map<String, String> filters) {
        this(domain, fromMillis, toMillis, filters, null, null);
    }
}
