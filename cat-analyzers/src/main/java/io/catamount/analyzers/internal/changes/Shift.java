package io.catamount.analyzers.internal.changes;

/**
 * How the cost of one call moved: milliseconds, or the chance of failing.
 *
 * @param calls how many there were in the later range
 * @param error the standard error of the difference
 * @param evidence that it moved in that direction by more than chance; see {@link Evidence}
 */
record Shift(double before, double after, double calls, double error, double evidence) {
    static Shift of(Measure measure, Pair pair) {
        Tally before = pair.before();
        Tally after = pair.after();
        if (before.count == 0 || after.count == 0) {
            return new Shift(0, 0, 0, 0, 0);
        }
        return measure == Measure.FAILURES ? ofFailures(before, after) : ofLatency(before, after);
    }

    private static Shift ofFailures(Tally before, Tally after) {
        double m = (double) before.count;
        double n = (double) after.count;
        double variance = before.failureRate() * (1 - before.failureRate()) / m
                + after.failureRate() * (1 - after.failureRate()) / n;
        double evidence = Math.abs(Evidence.ofShares((double) before.failures, m, (double) after.failures, n));
        return new Shift(before.failureRate(), after.failureRate(), n, Math.sqrt(variance), evidence);
    }

    /** Both means are capped at the same duration, since under a heavy tail a plain mean is mostly luck. */
    private static Shift ofLatency(Tally before, Tally after) {
        double m = (double) before.count;
        double n = (double) after.count;
        Durations was = before.durations;
        Durations is = after.durations;
        if (was == null || is == null) {
            double evidence = after.steadyMeanMs() > before.steadyMeanMs()
                    ? Evidence.ofSummaries(before, after)
                    : Evidence.ofSummaries(after, before);
            double variance = Math.min(before.variance(), Math.pow(before.percentileMs(99), 2) / 4) / m
                    + Math.min(after.variance(), Math.pow(after.percentileMs(99), 2) / 4) / n;
            return new Shift(before.steadyMeanMs(), after.steadyMeanMs(), n, Math.sqrt(variance), evidence);
        }
        double cap = Math.max(was.cap(Math.min(m, n)), is.cap(Math.min(m, n)));
        double evidence = Evidence.ofDurations(was, is, is.mean(cap) > was.mean(cap) ? 1 : -1);
        return new Shift(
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
