package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SampledRequests;
import java.util.stream.IntStream;

/**
 * One scale for what a change does to the request at the front. Time counts as the logarithm of the factor by which the request
 * was slowed, so that no single outlier decides, and twice as slow is 0.7.
 */
final class Harm {
    static final double FAILED = 10;

    /** The front succeeded all the same. */
    static final double HANDLED_FAILURE = 0.3;

    /** The request did less than it used to, for a reason that traces do not show. */
    static final double CUT_SHORT = 1;

    static final double LOGGED_EXCEPTION = 0.1;

    /** Less than this on the requests that it touches is no cause. */
    static final double LEAST = 0.03;

    private static final double NOT_WAITED_FOR = 0.1;

    /** Nobody notices a request that takes less. */
    private static final double INSTANT_MILLIS = 20;

    private final double usualFrontMillis;

    Harm(SampledRequests earlier) {
        double[] fronts = IntStream.range(0, earlier.size())
                .filter(span -> earlier.front(span) == span && !earlier.lacksCaller(span))
                .mapToDouble(earlier::millis)
                .sorted()
                .toArray();
        usualFrontMillis = fronts.length == 0 ? 0 : fronts[fronts.length / 2];
    }

    /** Of time that was added to a request, most of it in this span. */
    double ofDelay(SampledRequests range, int span, double addedMillis) {
        int front = range.front(span);
        double millis = range.millis(front);
        if (addedMillis <= 0) {
            return 0;
        }
        if (range.millis(span) > millis + INSTANT_MILLIS && !range.failed(front)) {
            return NOT_WAITED_FOR;
        }
        double whole = millis + INSTANT_MILLIS + (range.lacksCaller(front) ? usualFrontMillis : 0);
        return Math.log(whole / (whole - Math.min(addedMillis, millis)));
    }

    static double ofFailure(SampledRequests range, int span) {
        return range.failed(range.front(span)) ? FAILED : HANDLED_FAILURE;
    }
}
