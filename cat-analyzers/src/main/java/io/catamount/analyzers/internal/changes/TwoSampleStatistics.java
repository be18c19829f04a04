package io.catamount.analyzers.internal.changes;

import java.util.List;

/**
 * Tests of whether two samples differ by more than chance. Each gives z²/2, which is minus the logarithm of Chernoff's
 * bound on its p-value, so that tests can be compared and corrected by subtraction. It is negative for a fall.
 */
final class TwoSampleStatistics {
    /** The chance of finding anything in an answer when nothing changed. The bound is loose, so it is really less. */
    private static final double FALSE_ALARMS = 0.01;

    /** Each kind of finding, in two measures and two directions, has an equal part of that chance. */
    private static final int FAMILIES = Finding.Kind.values().length * 4;

    /** A rank test is nearly blind to a few calls that became very slow, so the tail is tested at these points too. */
    private static final List<Double> TAILS = List.of(0.9, 0.99, 0.999);

    private static final List<Integer> UPPER_PERCENTILES = List.of(90, 95, 99);

    /** Either way, latency takes the best of four tests. */
    private static final double BEST_OF_FOUR = Math.log(4);

    /** The mean of fewer calls is far from normal. */
    private static final int MIN_FOR_MEANS = 30;

    private TwoSampleStatistics() {}

    /** Bonferroni's threshold for one of so many keys. */
    static double needed(int keys) {
        return Math.log(Math.max(1, keys) * (double) FAMILIES / FALSE_ALARMS);
    }

    /** The G-test of two proportions. */
    static double ofShares(double hitsBefore, double ofBefore, double hitsAfter, double ofAfter) {
        double evidence = Math.abs(ofRates(hitsBefore, ofBefore, hitsAfter, ofAfter))
                + Math.abs(ofRates(ofBefore - hitsBefore, ofBefore, ofAfter - hitsAfter, ofAfter));
        return Math.copySign(evidence, hitsAfter * ofBefore - hitsBefore * ofAfter);
    }

    /** The G-test of two Poisson counts, each over its own exposure. */
    static double ofRates(double before, double exposureBefore, double after, double exposureAfter) {
        if (exposureBefore == 0 || exposureAfter == 0) {
            return 0;
        }
        double rate = (before + after) / (exposureBefore + exposureAfter);
        double evidence = surprise(before, rate * exposureBefore) + surprise(after, rate * exposureAfter);
        return Math.copySign(evidence, after * exposureBefore - before * exposureAfter);
    }

    private static double surprise(double seen, double expected) {
        return seen <= 0 ? 0 : seen * Math.log(seen / expected);
    }

    /** Mann and Whitney's rank test, and the tails. Only a move in the sign's direction counts, and is positive. */
    static double ofDurations(DurationDistribution before, DurationDistribution after, int sign) {
        double m = before.total();
        double n = after.total();
        double best = sign * ofScore((after.chanceOfExceeding(before) - 0.5) / Math.sqrt((m + n + 1) / (12 * m * n)));
        for (double tail : TAILS) {
            double threshold = (m >= n ? before : after).quantile(tail);
            best = Math.max(best, sign * ofShares(before.countAbove(threshold), m, after.countAbove(threshold), n));
        }
        return best - BEST_OF_FOUR;
    }

    /** For rows with no distribution: a test of the means, and of what the percentiles alone prove. */
    static double ofSummaries(RowSummary quick, RowSummary slow) {
        double m = (double) quick.count;
        double n = (double) slow.count;
        // A small sample of a skewed population tends to miss the outliers, and so to understate its own variance.
        double variance = Math.max(quick.variance(), slow.variance()) * (1 / m + 1 / n);
        double best = variance == 0 || Math.min(m, n) < MIN_FOR_MEANS
                ? 0
                : ofScore((slow.meanMs() - quick.meanMs()) / Math.sqrt(variance));
        for (int percent : UPPER_PERCENTILES) {
            if (slow.percentileMs(50) > quick.percentileMs(percent)) {
                best = Math.max(best, ofShares(m * (100 - percent) / 100, m, n / 2, n));
            }
        }
        return best - BEST_OF_FOUR;
    }

    private static double ofScore(double z) {
        return z * Math.abs(z) / 2;
    }
}
