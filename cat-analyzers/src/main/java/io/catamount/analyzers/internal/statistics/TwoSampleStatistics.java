package io.catamount.analyzers.internal.statistics;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tests of whether a later sample is worse than an earlier one, by more than chance and by enough to matter. Each gives z²/2, which
 * is minus the logarithm of Chernoff's bound on its p-value, so that tests can be compared and corrected by subtraction. It is
 * zero for a change that is too small, or for the better.
 */
public final class TwoSampleStatistics {
    /** The chance of finding anything in an answer when nothing changed. The bound is loose, so it is really less. */
    private static final double FALSE_ALARMS = 0.01;

    /** Load alone moves durations by less than this in an hour. */
    public static final double LEAST_SLOWDOWN = 1.3;

    private static final double LEAST_ADDED_MILLIS = 1;
    private static final double LEAST_ODDS_RATIO = 2;
    private static final double LEAST_ADDED_SHARE = 0.002;

    /** No test finds anything in fewer calls. */
    public static final int LEAST_HITS = 3;

    /** A rank test is nearly blind to a few calls that became very slow, so the tail is tested at these points too. */
    public static final List<Double> TAILS = List.of(0.9, 0.99, 0.999);

    /** Failures are rare in any healthy service. An earlier sample without any counts as this many calls more, which lets a quiet one be judged. */
    private static final int ASSUMED_HEALTHY_CALLS = 30;

    /** Far is so many times the median. In health such calls are about as many times rarer than one in ten, and a small
     * earlier sample without any is taken to be that large.
     */
    private static final List<Integer> FAR_FACTORS = List.of(3, 10, 30, 100);

    /** Added to the median first, as a short call is easily many times longer. */
    private static final double FAR_MILLIS = 5;

    private TwoSampleStatistics() {}

    /** Bonferroni's threshold for one of so many tests. */
    public static double needed(int tests) {
        return Math.log(Math.max(10, tests) / FALSE_ALARMS);
    }

    /** The G-test of two proportions, whatever the size of the change. It is negative for a fall. */
    public static double ofShares(double hitsBefore, double ofBefore, double hitsAfter, double ofAfter) {
        if (ofBefore == 0 || ofAfter == 0) {
            return 0;
        }
        double share = (hitsBefore + hitsAfter) / (ofBefore + ofAfter);
        double evidence = surprise(hitsBefore, share * ofBefore)
                + surprise(hitsAfter, share * ofAfter)
                + surprise(ofBefore - hitsBefore, (1 - share) * ofBefore)
                + surprise(ofAfter - hitsAfter, (1 - share) * ofAfter);
        return Math.copySign(evidence, hitsAfter * ofBefore - hitsBefore * ofAfter);
    }

    private static double surprise(double seen, double expected) {
        return seen <= 0 ? 0 : seen * Math.log(seen / expected);
    }

    /** Whether failures, or anything else that is rare in health, have become more frequent. */
    public static double ofFailures(double hitsBefore, double ofBefore, double hitsAfter, double ofAfter) {
        boolean matters = hitsAfter >= LEAST_HITS
                && ofBefore > 0
                && hitsAfter / ofAfter - hitsBefore / ofBefore >= LEAST_ADDED_SHARE
                && hitsAfter * (ofBefore - hitsBefore) >= LEAST_ODDS_RATIO * hitsBefore * (ofAfter - hitsAfter);
        return matters
                ? ofShares(hitsBefore, ofBefore + (hitsBefore == 0 ? ASSUMED_HEALTHY_CALLS : 0), hitsAfter, ofAfter)
                : 0;
    }

    /** The best of Mann and Whitney's rank test and the tests of the tails. */
    public static double ofSlowdown(DurationDistribution before, DurationDistribution after) {
        double m = before.total();
        double n = after.total();
        if (Math.min(m, n) < LEAST_HITS) {
            return 0;
        }
        double best = 0;
        if (after.quantile(0.5) > slowerThan(before.quantile(0.5))
                || after.cappedMean() > slowerThan(before.cappedMean())) {
            double z = (after.chanceOfExceeding(before) - 0.5) / Math.sqrt((m + n + 1) / (12 * m * n));
            best = z * Math.abs(z) / 2;
        }
        for (double tail : TAILS) {
            double threshold = before.quantile(tail);
            best = Math.max(
                    best, ofShares(before.countAbove(threshold), m, after.countAbove(slowerThan(threshold)), n));
        }
        for (int factor : FAR_FACTORS) {
            double far = factor * (before.quantile(0.5) + FAR_MILLIS);
            double hitsBefore = before.countAbove(far / LEAST_SLOWDOWN);
            double hits = after.countAbove(far);
            double assumed = hitsBefore == 0 && hits >= LEAST_HITS && hits > n / 2 ? 10 * Math.min(factor, m) : 0;
            best = Math.max(best, ofShares(hitsBefore, m + assumed, hits, n));
        }
        return best;
    }

    /** The duration above which the later calls are the most surely not as the earlier ones were. */
    public static double slowFrom(DurationDistribution before, DurationDistribution after) {
        return Stream.concat(Stream.of(0.75), TAILS.stream())
                .map(before::quantile)
                .max(Comparator.comparingDouble(threshold -> ofShares(
                        before.countAbove(threshold), before.total(), after.countAbove(threshold), after.total())))
                .orElseThrow();
    }

    private static double slowerThan(double millis) {
        return millis * LEAST_SLOWDOWN + LEAST_ADDED_MILLIS;
    }
}
