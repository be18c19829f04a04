package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.node.Resource;
import java.util.List;

/**
 * A resource's calls since the server first saw it.
 *
 * @param buckets the calls that took up to each of {@link #BOUNDS_MICROS} and over the one before, and then the rest
 */
public record CallTotals(
        String domain, Resource resource, long failures, long blocked, long sumMicros, List<Long> buckets) {
    public static final List<Long> BOUNDS_MICROS = List.of(
            1_000L,
            2_500L,
            5_000L,
            10_000L,
            25_000L,
            50_000L,
            100_000L,
            250_000L,
            500_000L,
            1_000_000L,
            2_500_000L,
            5_000_000L,
            10_000_000L);

    /** The calls that were not blocked. */
    public long calls() {
        return buckets.stream().reduce(0L, ReportMath::add);
    }
}
