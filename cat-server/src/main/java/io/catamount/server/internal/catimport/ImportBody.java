package io.catamount.server.internal.catimport;

import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Optional;

/**
 * One hour of one domain's report, as CAT counted it.
 *
 * @param rows they hold each call once
 * @param subtotals sums of rows, which add no calls but bring their percentiles and minutes
 */
@Doc(name = "ImportedHour")
record ImportBody(
        String domain,
        Optional<String> environment,
        Optional<String> namespace,
        ImportedReport report,
        @Doc("Its start. " + Doc.TIME) long hour,
        List<Row> rows,
        Optional<List<Row>> subtotals) {
    @Doc(name = "ImportedRow", value = "A subtotal has no name, no host, or neither.")
    record Row(
            @Doc("Only of a problem.") Optional<String> kind,
            String type,
            Optional<String> name,
            Optional<String> host,
            long count,
            Optional<Long> failures,

            @Doc("The sum, the least, the most, and the sum of squares.")
            Optional<List<Double>> durationsMs,

            @Doc("p50, p90, p95, p99, p99.9 and p99.99.") Optional<List<Double>> percentilesMs,

            @Doc("Of a slow problem: pairs of a step's least milliseconds and a count.")
            Optional<List<List<Double>>> steps,

            @Doc(
                    "Each is a minute from 0 to 59, a count and the failures; for transactions also the sum, the least and the most, and perhaps the percentiles.")
            Optional<List<List<Double>>> minutes) {
        List<Double> curveMs() {
            return percentilesMs.orElse(List.of());
        }
    }
}
