package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a rule's tests for one key at the end of one minute. For one thread.
 *
 * <p>Missing calls can only hide trouble or feign an absence. So on incomplete data a test for high values can still
 * breach, a test for low values cannot, and neither can be healthy.
 */
final class ConditionEvaluator {
    static final String NO_DATA = "noData";

    static final String NO_BASELINE = "noBaseline";
    static final String TOO_FEW_CALLS = "tooFewCalls";

    /** So that 0.1 × 3 is at most 0.3. */
    private static final double ROUNDING = 1e-9;

    private final KeySeries series;
    private final long end;
    private final int reach;
    private final boolean fires;

    /** Pools take up to {@code reach} minutes before a test's own. */
    ConditionEvaluator(KeySeries series, int reach, boolean fires) {
        this.series = series;
        this.end = series.end;
        this.reach = reach;
        this.fires = fires;
    }

    /**
     * Evaluates one test. Calls that have moved to another key or pod are not missing.
     *
     * @param heldTo the threshold at which the alert fired, or null. It is kept because a long incident would otherwise
     *     become its own baseline
     * @param joinedToPools whether the test is joined to one that pools, and so must skip minutes without calls
     */
    ConditionResult evaluate(Condition test, @Nullable Double heldTo, boolean joinedToPools) {
        ConditionResult result = evaluateWindow(test, heldTo, joinedToPools);
        boolean missesCalls = !test.alertsOnHigh()
                && RuleMeasurement.isATotal(test.measure())
                && result.outcome().compareTo(ConditionState.PENDING) >= 0;
        return missesCalls && series.hasMoved() ? result.as(ConditionState.HEALTHY, null) : result;
    }

    private ConditionResult evaluateWindow(Condition test, @Nullable Double heldTo, boolean joinedToPools) {
        List<MeasuredRange> window = series.minutes(end - test.windowMinutes(), end);
        if (test.unseenDays().isPresent()) {
            return evaluateNovelty(test, window, heldTo != null);
        }
        if (test.against().equals(Optional.of(Baseline.MINUTES))) {
            MeasuredRange last = window.remove(window.size() - 1);
            return evaluateOne(
                    test, last, last.value(test), heldTo != null ? heldTo : KeySeries.thresholdFromEach(test, window));
        }
        if (test.aggregation() != Over.EACH) {
            ConditionResult whole = evaluateOne(
                    test,
                    MeasuredRange.sum(window),
                    MeasuredRange.valueOf(test, window),
                    series.threshold(test, end - window.size(), end, heldTo));
            // A window that traffic is draining out of looks better with every empty minute.
            MeasuredRange last = window.get(window.size() - 1);
            return whole.outcome() == ConditionState.HEALTHY
                            && test.alertsOnHigh()
                            && last.sample().count() == 0
                            && !series.isAlive()
                    ? whole.as(ConditionState.UNKNOWN, NO_DATA)
                    : whole;
        }
        long minCalls = Math.max(test.minCount().orElse(0L), joinedToPools ? 1 : 0);
        boolean isQuiet = test.measuresCallsOfEachMinute()
                && window.get(window.size() - 1).calls(test) > 0
                && window.stream().anyMatch(minute -> minute.calls(test) < minCalls);
        return isQuiet
                ? new QuietMinutePooling(this, series, test, minCalls, fires).evaluate(heldTo, reach)
                : evaluateEach(test, window, heldTo);
    }

    private ConditionResult evaluateEach(Condition test, List<MeasuredRange> window, @Nullable Double heldTo) {
        List<Double> values = window.stream().map(minute -> minute.value(test)).toList();
        int last = window.size() - 1;
        ConditionResult latest =
                evaluateOne(test, window.get(last), values.get(last), series.threshold(test, end - 1, end, heldTo));
        ConditionState outcome = latest.outcome();
        for (int index = last - 1; index >= 0 && outcome == ConditionState.BREACH; index--) {
            long minute = end - window.size() + index;
            boolean breaches = breaches(
                    test, window.get(index), values.get(index), series.threshold(test, minute, minute + 1, heldTo));
            outcome = breaches ? ConditionState.BREACH : ConditionState.PENDING;
        }
        return new ConditionResult(outcome, test, values, latest.threshold(), latest.doubt(), latest.traceId(), null);
    }

    ConditionResult evaluateOne(Condition test, MeasuredRange range, double value, double threshold) {
        String doubt = null;
        ConditionState outcome = ConditionState.BREACH;
        if (!breaches(test, range, value, threshold)) {
            doubt = whyNotHealthy(test, range, value, threshold);
            outcome = doubt == null ? ConditionState.HEALTHY : ConditionState.UNKNOWN;
        }
        return new ConditionResult(
                outcome, test, List.of(value), threshold, doubt, traceOf(test, range.sample()), null);
    }

    private static boolean breaches(Condition test, MeasuredRange range, double value, double threshold) {
        return isPast(test, value, threshold)
                && range.sample().callsBehind(test.measure())
                        >= (double) test.minCount().orElse(Long.MIN_VALUE)
                && (test.alertsOnHigh() || range.doubt() == null);
    }

    private @Nullable String whyNotHealthy(Condition test, MeasuredRange range, double value, double threshold) {
        if (range.doubt() != null) {
            return range.doubt();
        }
        if (Double.isNaN(value)
                || (range.sample().count() == 0 && (test.measure().equals("failures") || !series.isAlive()))) {
            return NO_DATA;
        }
        return Double.isNaN(threshold)
                ? NO_BASELINE
                : isPast(test, value, threshold)
                                || (!RuleMeasurement.isATotal(test.measure())
                                        && range.sample().callsBehind(test.measure())
                                                < (double) test.minCount().orElse(0L))
                        ? TOO_FEW_CALLS
                        : null;
    }

    static boolean isPast(Condition test, double value, double threshold) {
        double slack = Math.abs(threshold) * ROUNDING;
        return test.alertsOnHigh() ? value >= threshold - slack : value <= threshold + slack;
    }

    /** A new key breaches in the minute in which it first appears, and until a whole window is without it. */
    private ConditionResult evaluateNovelty(Condition test, List<MeasuredRange> window, boolean firing) {
        MeasuredRange last = window.get(window.size() - 1);
        MeasuredRange all = MeasuredRange.sum(window);
        double count = all.sample().count();
        boolean appeared = count > 0
                && count == last.sample().count()
                && series.isNew(test.unseenDays().orElseThrow());
        if (firing || appeared) {
            return evaluateOne(
                    test,
                    count > 0 ? all : new MeasuredRange(MeasuredRange.NO_CALLS, all.minutes(), all.doubt()),
                    count,
                    1);
        }
        return new ConditionResult(ConditionState.HEALTHY, test, List.of(count), 1, null, null, null);
    }

    private static @Nullable String traceOf(Condition test, RuleMeasurement sample) {
        String example = test.measure().startsWith("fail")
                ? sample.failedTraceId
                : RuleMeasurement.isATotal(test.measure()) ? null : sample.slowestTraceId;
        return example != null ? example : sample.recentTraceId;
    }
}
