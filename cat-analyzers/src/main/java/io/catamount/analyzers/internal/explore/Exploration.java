package io.catamount.analyzers.internal.explore;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of some spans, by the values of some keys. */
@Doc(name = "ExploredRows")
public record Exploration(
        @JsonUnwrapped CoveredRange range,
        List<String> by,
        @Doc("The busiest first.") List<Row> rows,

        @Doc("Before the limit, and without the values that were folded.")
        int rowCount,

        @Doc("Of all the selected spans, whether or not they have a row.")
        SpanFigures total,

        @Doc("With step, a point for each.") List<Point> series,

        @Doc("With step, the lower bound of each of a point's buckets, and then the upper bound of the last.")
        List<Double> bucketBoundsMs) {
    /** Percentiles are within 1%. */
    public record SpanFigures(
            long count,
            long failures,
            @Nullable Double meanMs,
            @Nullable Double p50Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms,
            @Nullable Double maxMs) {}

    /** One combination of values. */
    @Doc(name = "ExploredRow")
    public record Row(
            @Doc("Null where the spans have no value.") Map<String, @Nullable String> key,
            @JsonUnwrapped SpanFigures figures,
            @Nullable String slowestTraceId,
            @Nullable String failedTraceId,

            @Doc("With series=rows.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<Point> series) {}

    /** One step. */
    @Doc(name = "ExploredPoint")
    public record Point(
            @Doc(Doc.TIME) long time,
            @JsonUnwrapped SpanFigures figures,

            @Doc("In the total's series, the spans by their duration.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<Long> buckets) {}
}
