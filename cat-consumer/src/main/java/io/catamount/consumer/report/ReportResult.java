package io.catamount.consumer.report;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report's answer. A row holds its dimensions and then what its {@code Cell} describes.
 *
 * @param fromMillis with {@code toMillis}, the range that the rows really cover
 * @param by the dimensions that tell the rows apart
 * @param rows the busiest first
 * @param total all rows together
 * @param series a point for every step, each with its start as {@code time}; empty unless asked for
 */
public record ReportResult(
        long fromMillis,
        long toMillis,
        List<String> by,
        List<Map<String, @Nullable Object>> rows,
        Map<String, @Nullable Object> total,
        List<Map<String, @Nullable Object>> series,
        List<Caveat> caveats) {

    public ReportResult withCaveats(List<Caveat> more) {
        return new ReportResult(
                fromMillis,
                toMillis,
                by,
                rows,
                total,
                series,
                Stream.concat(caveats.stream(), more.stream()).toList());
    }
}
