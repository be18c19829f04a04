package io.catamount.consumer.internal.history;

import java.util.List;
import java.util.Map;

/**
 * What CAT counted for one key in an hour or a minute. A figure that the report lacks is zero or empty.
 *
 * @param curveMicros percentiles that the durations roughly follow, which may be those of a wider group
 * @param given the percentiles of these calls, and of each wider group that they belong to
 * @param steps a slow problem's counts, by the least microseconds of each step
 */
public record ImportedCalls(
        long count,
        long failures,
        long sumMicros,
        double squaredMicros,
        long minMicros,
        long maxMicros,
        List<Long> curveMicros,
        List<GivenPercentiles> given,
        Map<Long, Long> steps,
        long firstMillis,
        long lastMillis) {}
