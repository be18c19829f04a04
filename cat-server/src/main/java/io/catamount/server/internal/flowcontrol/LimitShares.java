package io.catamount.server.internal.flowcontrol;

import java.util.Arrays;

/** Divides a limit among instances, in whole calls. */
final class LimitShares {
    /** Spread evenly, so that a quiet instance has room when traffic turns to it. */
    private static final double EVEN_PART = 0.1;

    private LimitShares() {}

    /** The shares add up to the limit, unless there are more instances than that: each gets at least one call. */
    static long[] split(long limit, double[] demands) {
        int count = demands.length;
        double total = Arrays.stream(demands).sum();
        long spare = Math.max(0, limit - count);
        long[] shares = new long[count];
        double weightSoFar = 0;
        long givenSoFar = 0;
        for (int i = 0; i < count; i++) {
            weightSoFar += total == 0 ? 1.0 / count : EVEN_PART / count + (1 - EVEN_PART) * demands[i] / total;
            // Rounding the running sum, and not each share, loses no call.
            long given = i == count - 1 ? spare : Math.min(spare, Math.round(weightSoFar * (double) spare));
            shares[i] = Math.min(1, limit) + given - givenSoFar;
            givenSoFar = given;
        }
        return shares;
    }
}
