package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Applies tests to one key at the end of one minute.
 *
 * <p>Missing calls can only hide trouble or feign an absence. So on incomplete data a test for high values can still
 * breach, a test for low values cannot, and neither can be healthy.
 *
 * <p>Minutes with fewer calls than {@code minCount} are pooled. From the latest back, each pool takes minutes until it
 * has enough calls, or would breach even if the missing ones were good, and then stands for one minute. So a quiet
 * service fires on the same evidence as one with just enough calls, and no call is counted twice.
 */
final class ConditionEvaluator {
    static final String NO_DATA = "noData";
    static final int HOUR_MINUTES = 60;

    private static final String NO_BASELINE = "noBaseline";
    private static final String TOO_FEW_CALLS = "tooFewCalls";

    /** So that 0.1 × 3 is at most 0.3. */
    private static final double ROUNDING = 1e-9;

    /** However few minutes a test has, one or two bad calls of a quiet service do not fire it. */
    private static final int MIN_POOLS = 3;

    private static final RuleMeasurement NOTHING = new RuleMeasurement();

    private final MetricSource feed;
    private final MinuteHistory history;
    private final List<String> key;
    private final long end;
    private final long horizon;
    private final int reach;
    private final boolean fires;

    /** Some minutes of the key, summed, and why calls may be missing from them. */
    private record Stretch(
            RuleMeasurement sample, int minutes, @Nullable String doubt) {}

    /** What some pools came to, and how many minutes went into them. */
    private record PoolVerdict(ConditionResult judgement, int minutes) {}

    /** Pools take up to {@code reach} minutes before a test's own. */
    ConditionEvaluator(
            MetricSource feed,
            MinuteHistory history,
            List<String> key,
            long minute,
            long horizonMinute,
            int reach,
            boolean fires) {
        this.reach = reach;
        this.fires = fires;
        this.feed = feed;
        this.history = history;
        this.key = key;
        this.end = minute + 1;
        this.horizon = horizonMinute;
    }

    /** How many minutes before the test's own its baseline lies. */
    static int offsetOf(Baseline baseline) {
        return baseline == Baseline.YESTERDAY
                ? 24 * HOUR_MINUTES
                : baseline == Baseline.WEEK ? 7 * 24 * HOUR_MINUTES : 0;
    }

    /**
     * An incident becomes its own baseline in time. So a firing alert is held to the threshold at which it fired.
     *
     * @param heldTo that threshold, or null
     * @param joinedToPools whether the test is joined to one that pools, and so must pass over minutes without calls
     */
    ConditionResult judge(Condition test, @Nullable Double heldTo, boolean joinedToPools) {
        List<Stretch> window = each(end - test.windowMinutes(), end);
        if (test.unseenDays().isPresent()) {
            return judgeNovelty(test, window, heldTo != null);
        }
        if (test.against().equals(Optional.of(Baseline.MINUTES))) {
            Stretch last = window.remove(window.size() - 1);
            return judgeOne(test, last, valueOf(test, last), heldTo != null ? heldTo : thresholdFromEach(test, window));
        }
        if (test.taken() != Over.EACH) {
            ConditionResult whole = judgeOne(
                    test, together(window), valueOf(test, window), threshold(test, end - window.size(), end, heldTo));
            // A window that traffic is draining out of looks better with every empty minute.
            Stretch last = window.get(window.size() - 1);
            return whole.outcome() == ConditionState.HEALTHY
                            && test.looksUp()
                            && last.sample().count() == 0
                            && !isAlive()
                    ? whole.as(ConditionState.UNKNOWN, NO_DATA)
                    : whole;
        }
        long minCalls = Math.max(test.minCount().orElse(0L), joinedToPools ? 1 : 0);
        boolean isQuiet = test.judgesCallsOfEachMinute()
                && callsOf(test, window.get(window.size() - 1)) > 0
                && window.stream().anyMatch(minute -> callsOf(test, minute) < minCalls);
        return isQuiet ? judgeQuiet(test, heldTo, minCalls) : judgeEach(test, window, heldTo);
    }

    private ConditionResult judgeQuiet(Condition test, @Nullable Double heldTo, long minCalls) {
        int own = test.windowMinutes();
        int longest = own + reach;
        if (heldTo != null || !test.against().equals(Optional.of(Baseline.HOUR))) {
            return pool(test, minCalls, longest, (from, to) -> threshold(test, from, to, heldTo))
                    .judgement();
        }
        double usual = thresholdFromTheHourBefore(test, end - own, 1);
        ConditionResult first =
                pool(test, minCalls, longest, (from, to) -> usual).judgement();
        // Pools that reach into the hour before spoil it as a baseline, so earlier hours are tried for longer pools.
        for (int tried = own;
                first.outcome() != ConditionState.BREACH
                        && tried < longest
                        && callsOf(test, together(each(end - tried, end))) / Math.max(own, MIN_POOLS) < minCalls;
                tried *= 2) {
            int span = Math.min(2 * tried, longest);
            double earlier = thresholdFromTheHourBefore(test, end - span, 1);
            PoolVerdict longer = pool(test, minCalls, span, (from, to) -> earlier);
            if (longer.judgement().outcome() == ConditionState.BREACH && longer.minutes() > tried) {
                return longer.judgement();
            }
        }
        return first;
    }

    /** Judges by pools of the last {@code span} minutes. The thresholds are those of half-open ranges of minutes. */
    private PoolVerdict pool(Condition test, long minCalls, int span, ToDoubleBiFunction<Long, Long> thresholds) {
        Stretch latest = each(end - 1, end).get(0);
        ConditionResult alone = judgeOne(test, latest, valueOf(test, latest), thresholds.applyAsDouble(end - 1, end));
        boolean looksBad = isPast(test, alone.value(), alone.threshold());
        if (!looksBad && !fires) {
            return new PoolVerdict(alone, 1);
        }
        int needed = Math.max(test.windowMinutes(), callsOf(test, latest) < minCalls ? MIN_POOLS : 1);
        List<Stretch> minutes = each(end - span, end);
        List<Double> values = new ArrayList<>();
        double newestThreshold = alone.threshold();
        Stretch pool = new Stretch(NOTHING, 0, null);
        int taken = 0;
        boolean allFull = true;
        while (taken < span && values.size() < needed) {
            pool = together(List.of(minutes.get(span - ++taken), pool));
            double value = valueOf(test, pool);
            double threshold = thresholds.applyAsDouble(end - taken, end - taken + pool.minutes());
            boolean isFull = callsOf(test, pool) >= minCalls;
            newestThreshold = values.isEmpty() ? threshold : newestThreshold;
            if (isPast(test, value, threshold)
                    && (test.looksUp()
                            ? isFull || isPast(test, PaddedMeasure.valueOf(test, pool.sample(), minCalls), threshold)
                            : isFull && pool.doubt() == null)) {
                values.add(0, value);
                allFull &= isFull;
                pool = new Stretch(NOTHING, 0, null);
            } else if (isFull) {
                break;
            }
        }

        ConditionState outcome;
        String doubt = null;
        int spanned = taken;
        if (values.isEmpty()) {
            values.add(valueOf(test, pool));
            // A service that takes longer than an hour for minCount calls could otherwise never recover.
            boolean isEnough = callsOf(test, pool) >= minCalls || taken >= HOUR_MINUTES;
            boolean isGood = isEnough && !looksBad && !isPast(test, values.get(0), newestThreshold);
            doubt = pool.doubt() != null
                    ? pool.doubt()
                    : Double.isNaN(newestThreshold) ? NO_BASELINE : isGood ? null : TOO_FEW_CALLS;
            outcome = doubt == null ? ConditionState.HEALTHY : ConditionState.UNKNOWN;
        } else if (looksBad) {
            OptionalInt convincing = values.size() < needed
                    ? OptionalInt.empty()
                    : allFull ? OptionalInt.of(taken) : minutesThatConvince(test, minutes, taken, newestThreshold);
            spanned = convincing.orElse(taken);
            outcome = convincing.isPresent() ? ConditionState.BREACH : ConditionState.PENDING;
        } else {
            doubt = TOO_FEW_CALLS;
            outcome = ConditionState.UNKNOWN;
        }
        Stretch all = together(minutes.subList(span - spanned, span));
        ConditionResult.Pooled behind = new ConditionResult.Pooled(valueOf(test, all), callsOf(test, all), spanned);
        return new PoolVerdict(
                new ConditionResult(outcome, test, values, newestThreshold, doubt, alone.traceId(), behind), taken);
    }

    /** One bad call closes a pool, so a share must also be past its threshold by more than chance, over the pools or for longer. */
    private OptionalInt minutesThatConvince(Condition test, List<Stretch> minutes, int least, double threshold) {
        if (!test.measure().endsWith("Rate")) {
            return OptionalInt.of(least);
        }
        Stretch all = new Stretch(NOTHING, 0, null);
        for (int length = 1; length <= minutes.size(); length++) {
            all = together(List.of(minutes.get(minutes.size() - length), all));
            if (length >= least && ShareSignificance.isAbove(valueOf(test, all), callsOf(test, all), threshold)) {
                return OptionalInt.of(length);
            }
        }
        return OptionalInt.empty();
    }

    private static long callsOf(Condition test, Stretch stretch) {
        return (long) stretch.sample().callsBehind(test.measure());
    }

    private ConditionResult judgeEach(Condition test, List<Stretch> window, @Nullable Double heldTo) {
        List<Double> values =
                window.stream().map(minute -> valueOf(test, minute)).toList();
        int last = window.size() - 1;
        ConditionResult latest =
                judgeOne(test, window.get(last), values.get(last), threshold(test, end - 1, end, heldTo));
        ConditionState outcome = latest.outcome();
        for (int place = last - 1; place >= 0 && outcome == ConditionState.BREACH; place--) {
            long minute = end - window.size() + place;
            boolean breaches =
                    breaches(test, window.get(place), values.get(place), threshold(test, minute, minute + 1, heldTo));
            outcome = breaches ? ConditionState.BREACH : ConditionState.PENDING;
        }
        return new ConditionResult(outcome, test, values, latest.threshold(), latest.doubt(), latest.traceId());
    }

    private ConditionResult judgeOne(Condition test, Stretch stretch, double value, double threshold) {
        String doubt = null;
        ConditionState outcome = ConditionState.BREACH;
        if (!breaches(test, stretch, value, threshold)) {
            doubt = whyNotHealthy(test, stretch, value, threshold);
            outcome = doubt == null ? ConditionState.HEALTHY : ConditionState.UNKNOWN;
        }
        return new ConditionResult(outcome, test, List.of(value), threshold, doubt, traceOf(test, stretch.sample()));
    }

    private static boolean breaches(Condition test, Stretch stretch, double value, double threshold) {
        return isPast(test, value, threshold)
                && stretch.sample().callsBehind(test.measure())
                        >= (double) test.minCount().orElse(Long.MIN_VALUE)
                && (test.looksUp() || stretch.doubt() == null);
    }

    private @Nullable String whyNotHealthy(Condition test, Stretch stretch, double value, double threshold) {
        if (stretch.doubt() != null) {
            return stretch.doubt();
        }
        if (Double.isNaN(value)
                || (stretch.sample().count() == 0 && (test.measure().equals("failures") || !isAlive()))) {
            return NO_DATA;
        }
        return Double.isNaN(threshold)
                ? NO_BASELINE
                : isPast(test, value, threshold)
                                || (!RuleMeasurement.isATotal(test.measure())
                                        && stretch.sample().callsBehind(test.measure())
                                                < (double) test.minCount().orElse(0L))
                        ? TOO_FEW_CALLS
                        : null;
    }

    private static boolean isPast(Condition test, double value, double threshold) {
        double slack = Math.abs(threshold) * ROUNDING;
        return test.looksUp() ? value >= threshold - slack : value <= threshold + slack;
    }

    /** It fires in the minute in which the key first appears, and goes on until a whole window is without it. */
    private ConditionResult judgeNovelty(Condition test, List<Stretch> window, boolean firing) {
        Stretch last = window.get(window.size() - 1);
        Stretch all = together(window);
        double count = all.sample().count();
        boolean appeared = count > 0
                && count == last.sample().count()
                && feed.isNew(
                        history.selection,
                        history.domain,
                        key,
                        end - 1,
                        test.unseenDays().orElseThrow());
        if (firing || appeared) {
            return judgeOne(test, count > 0 ? all : new Stretch(NOTHING, all.minutes(), all.doubt()), count, 1);
        }
        return new ConditionResult(ConditionState.HEALTHY, test, List.of(count), 1, null, null);
    }

    /** The threshold for the values of these minutes. */
    private double threshold(Condition test, long from, long to, @Nullable Double heldTo) {
        if (test.against().isEmpty()) {
            return test.atLeast().or(test::atMost).orElseThrow();
        }
        Baseline against = test.against().get();
        if (against != Baseline.HOUR) {
            List<Stretch> then = each(from - offsetOf(against), to - offsetOf(against));
            return isFitForABaseline(together(then)) ? test.thresholdFrom(valueOf(test, then)) : Double.NaN;
        }
        return heldTo != null ? heldTo : thresholdFromTheHourBefore(test, end - test.windowMinutes(), to - from);
    }

    /** For a value of so many minutes. */
    private double thresholdFromTheHourBefore(Condition test, long start, long minutes) {
        List<Stretch> sound = each(start - HOUR_MINUTES, start).stream()
                .filter(minute -> minute.doubt() == null)
                .toList();
        Stretch hour = together(sound);
        if (sound.size() < HOUR_MINUTES / 2 || !isFitForABaseline(hour)) {
            return Double.NaN;
        }
        // What grows with time is scaled from the hour's length to the window's.
        double perMinute = test.valueOf(hour.sample(), sound.size())
                / (RuleMeasurement.isATotal(test.measure()) && !test.measure().equals("perSecond") ? sound.size() : 1);
        boolean grows = test.taken() == Over.SUM
                || (RuleMeasurement.isATotal(test.measure()) && !test.measure().equals("perSecond"));
        return test.thresholdFrom(grows ? perMinute * (double) minutes : perMinute);
    }

    private static boolean isFitForABaseline(Stretch stretch) {
        return stretch.doubt() == null && stretch.sample().count() != 0;
    }

    /** The threshold that is past every one of these minutes. */
    private static double thresholdFromEach(Condition test, List<Stretch> earlier) {
        return earlier.stream()
                .mapToDouble(minute -> minute.doubt() == null ? test.thresholdFrom(valueOf(test, minute)) : Double.NaN)
                .reduce(test.looksUp() ? Math::max : Math::min)
                .orElseThrow();
    }

    private static double valueOf(Condition test, Stretch stretch) {
        return test.valueOf(stretch.sample(), stretch.minutes());
    }

    private static double valueOf(Condition test, List<Stretch> window) {
        return test.taken() == Over.SUM
                ? window.stream()
                        .mapToDouble(minute -> valueOf(test, minute))
                        .filter(Double::isFinite)
                        .reduce(Double::sum)
                        .orElse(Double.NaN)
                : valueOf(test, together(window));
    }

    private static @Nullable String traceOf(Condition test, RuleMeasurement sample) {
        String telling = test.measure().startsWith("fail")
                ? sample.failedTraceId
                : RuleMeasurement.isATotal(test.measure()) ? null : sample.slowestTraceId;
        return telling != null ? telling : sample.recentTraceId;
    }

    private boolean isAlive() {
        return history.selection.source != RuleSource.SERVER
                && feed.isAlive(
                        history.domain, history.selection.valuesUnder(key).get("host"), end - 1);
    }

    private List<Stretch> each(long from, long to) {
        List<Stretch> stretches = new ArrayList<>();
        for (MetricSource.Minute minute : history.get(feed, from, to, horizon)) {
            RuleMeasurement sample = minute.samples().get(key);
            boolean folded = sample == null ? minute.capped() : sample.lowerBound;
            stretches.add(new Stretch(
                    sample != null ? sample : NOTHING,
                    1,
                    minute.doubt() == null && folded ? Caveat.Reason.CAPPED.label() : minute.doubt()));
        }
        return stretches;
    }

    private static Stretch together(List<Stretch> minutes) {
        RuleMeasurement sum = new RuleMeasurement();
        String doubt = null;
        int length = 0;
        for (Stretch minute : minutes) {
            sum.add(minute.sample());
            length += minute.minutes();
            doubt = minute.doubt() != null ? minute.doubt() : doubt;
        }
        return new Stretch(sum, length, doubt);
    }
}
