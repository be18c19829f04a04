package io.catamount.server.internal.judging;

import io.catamount.analyzers.internal.Measured;
import io.catamount.consumer.report.Caveat;
import io.catamount.server.internal.rules.Condition;
import io.catamount.server.internal.rules.Condition.Baseline;
import io.catamount.server.internal.rules.Condition.Over;
import io.catamount.server.internal.rules.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies tests to one key at the end of one minute.
 *
 * <p>Missing calls can only hide trouble or feign an absence. So on incomplete data a test for high values can still
 * breach, a test for low values cannot, and neither can be healthy.
 */
final class Judge {
    static final String NO_DATA = "noData";
    static final int HOUR_MINUTES = 60;

    /** So that 0.1 × 3 is at most 0.3. */
    private static final double ROUNDING = 1e-9;

    private static final Measured NOTHING = new Measured();

    private final Feed feed;
    private final History history;
    private final List<String> key;
    private final long end;
    private final long horizon;

    /** Some minutes of the key, summed, and why calls may be missing from them. */
    private record Stretch(
            Measured sample, int minutes, @Nullable String doubt) {}

    Judge(Feed feed, History history, List<String> key, long minute, long horizonMinute) {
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
     */
    Judgement judge(Condition test, @Nullable Double heldTo) {
        List<Stretch> window = each(end - test.windowMinutes(), end);
        if (test.unseenDays().isPresent()) {
            return judgeNovelty(test, window, heldTo != null);
        }
        if (test.against().equals(Optional.of(Baseline.MINUTES))) {
            Stretch last = window.remove(window.size() - 1);
            return judgeOne(test, last, valueOf(test, last), heldTo != null ? heldTo : thresholdFromEach(test, window));
        }
        if (test.taken() != Over.EACH) {
            Judgement whole = judgeOne(
                    test, together(window), valueOf(test, window), threshold(test, end - window.size(), end, heldTo));
            // A window that traffic is draining out of looks better with every empty minute.
            Stretch last = window.get(window.size() - 1);
            return whole.outcome() == Outcome.HEALTHY
                            && test.looksUp()
                            && last.sample().count() == 0
                            && !isAlive()
                    ? whole.as(Outcome.UNKNOWN, NO_DATA)
                    : whole;
        }
        return judgeEach(test, window, heldTo);
    }

    private Judgement judgeEach(Condition test, List<Stretch> window, @Nullable Double heldTo) {
        List<Double> values =
                window.stream().map(minute -> valueOf(test, minute)).toList();
        int last = window.size() - 1;
        Judgement latest = judgeOne(test, window.get(last), values.get(last), threshold(test, end - 1, end, heldTo));
        Outcome outcome = latest.outcome();
        for (int place = last - 1; place >= 0 && outcome == Outcome.BREACH; place--) {
            long minute = end - window.size() + place;
            boolean breaches =
                    breaches(test, window.get(place), values.get(place), threshold(test, minute, minute + 1, heldTo));
            outcome = breaches ? Outcome.BREACH : Outcome.PENDING;
        }
        return new Judgement(outcome, test, values, latest.threshold(), latest.doubt(), latest.traceId());
    }

    private Judgement judgeOne(Condition test, Stretch stretch, double value, double threshold) {
        String doubt = null;
        Outcome outcome = Outcome.BREACH;
        if (!breaches(test, stretch, value, threshold)) {
            doubt = whyNotHealthy(test, stretch, value, threshold);
            outcome = doubt == null ? Outcome.HEALTHY : Outcome.UNKNOWN;
        }
        return new Judgement(outcome, test, List.of(value), threshold, doubt, traceOf(test, stretch.sample()));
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
                ? "noBaseline"
                : isPast(test, value, threshold)
                                || (!Measured.isATotal(test.measure())
                                        && stretch.sample().callsBehind(test.measure())
                                                < (double) test.minCount().orElse(0L))
                        ? "tooFewCalls"
                        : null;
    }

    private static boolean isPast(Condition test, double value, double threshold) {
        double slack = Math.abs(threshold) * ROUNDING;
        return test.looksUp() ? value >= threshold - slack : value <= threshold + slack;
    }

    /** It fires in the minute in which the key first appears, and goes on until a whole window is without it. */
    private Judgement judgeNovelty(Condition test, List<Stretch> window, boolean firing) {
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
        return new Judgement(Outcome.HEALTHY, test, List.of(count), 1, null, null);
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
        if (heldTo != null) {
            return heldTo;
        }
        long start = end - test.windowMinutes();
        List<Stretch> sound = each(start - HOUR_MINUTES, start).stream()
                .filter(minute -> minute.doubt() == null)
                .toList();
        Stretch hour = together(sound);
        if (sound.size() < HOUR_MINUTES / 2 || !isFitForABaseline(hour)) {
            return Double.NaN;
        }
        // What grows with time is scaled from the hour's length to the window's.
        double perMinute = test.valueOf(hour.sample(), sound.size())
                / (Measured.isATotal(test.measure()) && !test.measure().equals("perSecond") ? sound.size() : 1);
        boolean grows = test.taken() == Over.SUM
                || (Measured.isATotal(test.measure()) && !test.measure().equals("perSecond"));
        return test.thresholdFrom(grows ? perMinute * (double) (to - from) : perMinute);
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

    private static @Nullable String traceOf(Condition test, Measured sample) {
        String telling = test.measure().startsWith("fail")
                ? sample.failedTraceId
                : Measured.isATotal(test.measure()) ? null : sample.slowestTraceId;
        return telling != null ? telling : sample.recentTraceId;
    }

    private boolean isAlive() {
        return history.selection.source != Source.SERVER
                && feed.isAlive(
                        history.domain, history.selection.valuesUnder(key).get("host"), end - 1);
    }

    private List<Stretch> each(long from, long to) {
        List<Stretch> stretches = new ArrayList<>();
        for (Feed.Minute minute : history.get(feed, from, to, horizon)) {
            Measured sample = minute.samples().get(key);
            boolean folded = sample == null ? minute.capped() : sample.lowerBound;
            stretches.add(new Stretch(
                    sample != null ? sample : NOTHING,
                    1,
                    minute.doubt() == null && folded ? Caveat.Reason.CAPPED.label() : minute.doubt()));
        }
        return stretches;
    }

    private static Stretch together(List<Stretch> minutes) {
        Measured sum = new Measured();
        String doubt = null;
        for (Stretch minute : minutes) {
            sum.add(minute.sample());
            doubt = minute.doubt() != null ? minute.doubt() : doubt;
        }
        return new Stretch(sum, minutes.size(), doubt);
    }
}
