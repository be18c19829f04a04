package io.catamount.analyzers.internal.changes;

/**
 * How the cost of one call moved: milliseconds, or the chance of failing.
 *
 * @param calls how many there were in the later range
 * @param error the standard error of the difference
 * @param evidence that it moved in that direction by more than chance; see {@link TwoSampleStatistics}
 */
record CostShift(double before, double after, double calls, double error, double evidence) {
    static CostShift of(Measure measure, RowPair pair) {
        RowSummary before = pair.before();
        RowSummary after = pair.after();
        if (before.count == 0 || after.count == 0) {
            return new CostShift(0, 0, 0, 0, 0);
        }
        return measure == Measure.FAILURES ? ofFailures(before, after) : ofLatency(before, after);
    }

    private static CostShift ofFailures(RowSummary before, RowSummary after) {
        double m = (double) before.count;
        double n = (double) after.count;
        double variance = before.failureRate() * (1 - before.failureRate()) / m
                + after.failureRate() * (1 - after.failureRate()) / n;
        double evidence =
                Math.abs(TwoSampleStatistics.ofShares((double) before.failures, m, (double) after.failures, n));
        return new CostShift(before.failureRate(), after.failureRate(), n, Math.sqrt(variance), evidence);
    }

    /** Both means are capped at the same duration, since under a heavy tail a plain mean is mostly luck. */
    private static CostShift ofLatency(RowSummary before, RowSummary after) {
        double m = (double) before.count;
        double n = (double) after.count;
        DurationDistribution was = before.durations;
        DurationDistribution is = after.durations;
        if (was == null || is == null) {
            double evidence = after.steadyMeanMs() > before.steadyMeanMs()
                    ? TwoSampleStatistics.ofSummaries(before, after)
                    : TwoSampleStatistics.ofSummaries(after, before);
            double variance = Math.min(before.variance(), Math.pow(before.percentileMs(99), 2) / 4) / m
                    + Math.min(after.variance(), Math.pow(after.percentileMs(99), 2) / 4) / n;
            return new CostShift(before.steadyMeanMs(), after.steadyMeanMs(), n, Math.sqrt(variance), evidence);
        }
        double cap = Math.max(was.cap(Math.min(m, n)), is.cap(Math.min(m, n)));
        double evidence = TwoSampleStatistics.ofDurations(was, is, is.mean(cap) > was.mean(cap) ? 1 : -1);
        return new CostShift(
                was.mean(cap), is.mean(cap), n, Math.sqrt(was.variance(cap) / m + is.variance(cap) / n), evidence);
    }

    double delta() {
        return after - before;
    }

    /** The milliseconds or failures in the later range that would not have been there without the move. */
    double excess() {
        return delta() * calls;
    }

    /** The greater level over the lesser. */
    double ratio() {
        return Math.max(before, after) / Math.min(before, after);
    }
}
