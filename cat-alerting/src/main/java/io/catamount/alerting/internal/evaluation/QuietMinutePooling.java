package io.catamount.alerting.internal.evaluation;

import static io.catamount.alerting.internal.evaluation.ConditionEvaluator.NO_BASELINE;
import static io.catamount.alerting.internal.evaluation.ConditionEvaluator.TOO_FEW_CALLS;
import static io.catamount.alerting.internal.evaluation.ConditionEvaluator.isPast;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one test for a key whose minutes have fewer calls than {@code minCount}. For one thread.
 *
 * <p>From the latest minute back, each pool takes minutes until it has enough calls, or would breach even if the missing
 * ones were good, and then stands for one minute. So a quiet service fires on the same evidence as one with just enough
 * calls, and no call is counted twice.
 */
final class QuietMinutePooling {
    /** However few minutes a test has, one or two bad calls of a quiet service do not fire it. */
    private static final int MIN_POOLS = 3;

    /** By Chernoff's bound, a service that is just at the threshold gets this far in under one try of 400. */
    private static final double LEAST_EVIDENCE = 6;

    private final ConditionEvaluator evaluator;
    private final KeySeries series;
    private final Condition test;
    private final long minCalls;
    private final boolean fires;
    private final long end;

    /** The result of some pools, and how many minutes went into them. */
    private record PoolVerdict(ConditionResult result, int minutes) {}

    QuietMinutePooling(ConditionEvaluator evaluator, KeySeries series, Condition test, long minCalls, boolean fires) {
        this.evaluator = evaluator;
        this.series = series;
        this.test = test;
        this.minCalls = minCalls;
        this.fires = fires;
        this.end = series.end;
    }

    /** Pools take up to {@code reach} minutes before the test's own. */
    ConditionResult evaluate(@Nullable Double heldTo, int reach) {
        int own = test.windowMinutes();
        int longest = own + reach;
        if (heldTo != null || !test.against().equals(Optional.of(Baseline.HOUR))) {
            return pool(longest, (from, to) -> series.threshold(test, from, to, heldTo))
                    .result();
        }
        double usual = series.thresholdFromTheHourBefore(test, end - own, 1);
        ConditionResult first = pool(longest, (from, to) -> usual).result();
        // Pools that reach into the hour before spoil it as a baseline, so earlier hours are tried for longer pools.
        for (int tried = own;
                first.outcome() != ConditionState.BREACH
                        && tried < longest
                        && MeasuredRange.sum(series.minutes(end - tried, end)).calls(test) / Math.max(own, MIN_POOLS)
                                < minCalls;
                tried *= 2) {
            int span = Math.min(2 * tried, longest);
            double earlier = series.thresholdFromTheHourBefore(test, end - span, 1);
            PoolVerdict longer = pool(span, (from, to) -> earlier);
            if (longer.result().outcome() == ConditionState.BREACH && longer.minutes() > tried) {
                return longer.result();
            }
        }
        return first;
    }

    /** Evaluates pools of the last {@code span} minutes. The thresholds are those of half-open ranges of minutes. */
    private PoolVerdict pool(int span, ToDoubleBiFunction<Long, Long> thresholds) {
        MeasuredRange latest = series.minutes(end - 1, end).get(0);
        ConditionResult alone =
                evaluator.evaluateOne(test, latest, latest.value(test), thresholds.applyAsDouble(end - 1, end));
        boolean looksBad = isPast(test, alone.value(), alone.threshold());
        if (!looksBad && !fires) {
            return new PoolVerdict(alone, 1);
        }
        int needed = Math.max(test.windowMinutes(), latest.calls(test) < minCalls ? MIN_POOLS : 1);
        List<MeasuredRange> minutes = series.minutes(end - span, end);
        List<Double> values = new ArrayList<>();
        double newestThreshold = alone.threshold();
        MeasuredRange pool = MeasuredRange.EMPTY;
        int taken = 0;
        boolean allFull = true;
        while (taken < span && values.size() < needed) {
            pool = MeasuredRange.sum(List.of(minutes.get(span - ++taken), pool));
            double value = pool.value(test);
            double threshold = thresholds.applyAsDouble(end - taken, end - taken + pool.minutes());
            boolean isFull = pool.calls(test) >= minCalls;
            newestThreshold = values.isEmpty() ? threshold : newestThreshold;
            if (isPast(test, value, threshold)
                    && (test.alertsOnHigh()
                            ? isFull || isPast(test, paddedValue(pool.sample()), threshold)
                            : isFull && pool.doubt() == null)) {
                values.add(0, value);
                allFull &= isFull;
                pool = MeasuredRange.EMPTY;
            } else if (isFull) {
                break;
            }
        }

        ConditionState outcome;
        String doubt = null;
        int spanned = taken;
        if (values.isEmpty()) {
            values.add(pool.value(test));
            // A service that takes longer than an hour for minCount calls could otherwise never recover.
            boolean isEnough = pool.calls(test) >= minCalls || taken >= KeySeries.HOUR_MINUTES;
            boolean isGood = isEnough && !looksBad && !isPast(test, values.get(0), newestThreshold);
            doubt = pool.doubt() != null
                    ? pool.doubt()
                    : Double.isNaN(newestThreshold) ? NO_BASELINE : isGood ? null : TOO_FEW_CALLS;
            outcome = doubt == null ? ConditionState.HEALTHY : ConditionState.UNKNOWN;
        } else if (looksBad) {
            OptionalInt significant = values.size() < needed
                    ? OptionalInt.empty()
                    : allFull ? OptionalInt.of(taken) : significantMinutes(minutes, taken, newestThreshold);
            spanned = significant.orElse(taken);
            outcome = significant.isPresent() ? ConditionState.BREACH : ConditionState.PENDING;
        } else {
            doubt = TOO_FEW_CALLS;
            outcome = ConditionState.UNKNOWN;
        }
        MeasuredRange all = MeasuredRange.sum(minutes.subList(span - spanned, span));
        ConditionResult.Pooled behind = new ConditionResult.Pooled(all.value(test), all.calls(test), spanned);
        return new PoolVerdict(
                new ConditionResult(outcome, test, values, newestThreshold, doubt, alone.traceId(), behind), taken);
    }

    /**
     * One bad call closes a pool, so a share must also be past its threshold by more than chance. Returns the fewest
     * latest minutes over which it is.
     */
    private OptionalInt significantMinutes(List<MeasuredRange> minutes, int least, double threshold) {
        if (!test.measure().endsWith("Rate")) {
            return OptionalInt.of(least);
        }
        MeasuredRange all = MeasuredRange.EMPTY;
        for (int length = 1; length <= minutes.size(); length++) {
            all = MeasuredRange.sum(List.of(minutes.get(minutes.size() - length), all));
            if (length >= least && isSignificant(all.value(test), all.calls(test), threshold)) {
                return OptionalInt.of(length);
            }
        }
        return OptionalInt.empty();
    }

    /**
     * The lower bound of the measure of too few calls: its value had the missing calls succeeded and taken no time. NaN where one
     * of the missing calls would give the value.
     */
    private double paddedValue(RuleMeasurement sample) {
        String measure = test.measure();
        double calls = sample.callsBehind(measure);
        if (measure.equals("min") || measure.equals("max")) {
            return measure.equals("max") ? test.valueOf(sample, 1) : Double.NaN;
        }
        if (!measure.startsWith("p")) {
            return test.valueOf(sample, 1) * calls / (double) minCalls;
        }
        double percent = Double.parseDouble(measure.substring(1));
        double rank = Math.ceil(percent * (double) minCalls / 100) - ((double) minCalls - calls);
        return rank < 1 ? Double.NaN : sample.measure("p" + 100 * (rank - 0.5) / calls, 0, 1);
    }

    /** Tells a share that is really above a threshold from a few bad calls that came close together by chance. */
    private static boolean isSignificant(double share, long calls, double threshold) {
        if (share >= 1) {
            return true;
        }
        double divergence = share * Math.log(share / threshold) + (1 - share) * Math.log((1 - share) / (1 - threshold));
        return share > threshold && (double) calls * divergence >= LEAST_EVIDENCE;
    }
}
