package io.catamount.alerting.internal.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.catamount.alerting.internal.rule.ActiveHours;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.GlobList;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.server.alert.Alert.Severity;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Evaluates one rule, minute after minute. Live evaluation and a back-test are both just this. For one thread. */
public final class RuleEvaluator {
    /** The most keys of one domain that can be pending or firing at once. */
    public static final int MAX_TRACKS = 1_000;

    private static final int LAPSE_MINUTES = 24 * 60;
    private static final Comparator<List<String>> KEY_ORDER =
            Comparator.comparing(key -> key.toArray(String[]::new), Arrays::compare);

    public final AlertRule rule;
    public final RowSelector selection;
    private final GlobList domains;
    private final Set<String> namedDomains;
    private final List<Condition> checks;
    private final int longestWindow;
    private final Map<String, MinuteHistory> histories = new HashMap<>();
    private final Map<String, Map<List<String>, AlertState>> tracks = new HashMap<>();

    /** What all of a rule's conditions come to for one key. */
    private record Verdict(ConditionResult judgement, Severity severity, Map<Integer, Double> thresholds) {}

    public RuleEvaluator(AlertRule rule, Collection<AlertState> carriedOver) {
        this.rule = rule;
        selection = new RowSelector(rule);
        domains = rule.domains();
        namedDomains = Set.copyOf(domains.names());
        checks = rule.checks();
        longestWindow = checks.stream().mapToInt(Condition::windowMinutes).max().orElseThrow();
        carriedOver.stream()
                .filter(track -> domains.fits(track.domain()) && !selection.excludes(track.key()))
                .forEach(track -> tracksOf(track.domain()).put(track.key(), track));
    }

    /** What takes over when the rule is edited, with the tracks that still mean something. */
    public RuleEvaluator editedTo(AlertRule next) {
        if (next.equals(rule)) {
            return this;
        }
        boolean judgesAsMuch = next.conditions().containsAll(rule.conditions())
                && next.zoneId().equals(rule.zoneId());
        boolean keepsThresholds = next.checks().equals(checks);
        return new RuleEvaluator(
                next,
                tracks().stream()
                        .filter(track -> rule.isContinuedBy(next)
                                && (keepsThresholds || track.heldTo().isEmpty()))
                        .map(track -> judgesAsMuch ? track : track.afterAnEdit())
                        .toList());
    }

    /** For a clock that has gone back: without the tracks that fired, or turned pending, in this minute or later. */
    public RuleEvaluator rewoundTo(long minute) {
        return new RuleEvaluator(
                rule,
                tracks().stream()
                        .filter(track -> requireNonNullElse(track.firedMinute(), track.sinceMinute()) < minute)
                        .map(track -> track.seenNoLaterThan(minute))
                        .toList());
    }

    private Map<List<String>, AlertState> tracksOf(String domain) {
        return tracks.computeIfAbsent(domain, absent -> new HashMap<>());
    }

    public List<AlertState> tracks() {
        return tracks.values().stream()
                .flatMap(ofDomain -> ofDomain.values().stream())
                .toList();
    }

    public void drop(String domain, List<String> key) {
        tracksOf(domain).remove(key);
    }

    public Collection<String> domainsIn(MetricSource feed) {
        Set<String> watched = new TreeSet<>(tracks.keySet());
        watched.addAll(namedDomains);
        if (domains.hasWildcard()) {
            feed.domains().stream().filter(domains::fits).forEach(watched::add);
        }
        return watched;
    }

    /**
     * Judges one finished minute of one domain.
     *
     * @param horizonMinute the first that has not finished
     * @param onlooker is shown every key's judgement, the healthy ones too
     */
    public List<StateTransition> step(
            MetricSource feed,
            String domain,
            long minute,
            long horizonMinute,
            BiConsumer<List<String>, ConditionResult> onlooker) {
        MinuteHistory history = histories.computeIfAbsent(domain, absent -> new MinuteHistory(domain, selection));
        // One minute more than the window, so that a key is still judged when it has just gone missing for that long.
        List<MetricSource.Minute> recent = history.get(feed, minute - longestWindow, minute + 1, horizonMinute);
        Map<List<String>, AlertState> ofDomain = tracksOf(domain);
        Set<List<String>> keys = new TreeSet<>(KEY_ORDER);
        keys.addAll(ofDomain.keySet());
        recent.forEach(one -> keys.addAll(one.samples().keySet()));
        if (isExact(domain)) {
            keys.add(List.of());
        }
        int reach = MinuteHistory.reachFor(recent.get(longestWindow));

        // Nothing changes until every key is judged, so that a failed read loses no firing and no recovery.
        Map<List<String>, AlertState> after = new HashMap<>(ofDomain);
        List<StateTransition> steps = new ArrayList<>();
        for (List<String> key : keys) {
            AlertState before = ofDomain.get(key);
            Verdict verdict = judge(
                    new ConditionEvaluator(
                            feed, history, key, minute, horizonMinute, reach, before != null && before.fires()),
                    minute,
                    before);
            onlooker.accept(key, verdict.judgement());
            boolean seen = recent.get(longestWindow).samples().containsKey(key);
            boolean suspect = verdict.judgement().outcome().compareTo(ConditionState.PENDING) >= 0
                    || mayHaveVanished(domain, verdict.judgement(), seen ? 0 : 1);
            if (before != null || (suspect && after.size() < MAX_TRACKS)) {
                AlertState known = before != null
                        ? before
                        : new AlertState(
                                domain,
                                key,
                                minute,
                                null,
                                verdict.severity(),
                                0,
                                seen ? minute : minute - 1,
                                Map.of(),
                                null,
                                null);
                StateTransition step = advance(known, verdict, minute, seen ? minute : known.seenMinute());
                steps.add(step);
                boolean ended = Set.of(
                                StateTransition.Kind.CLEARED,
                                StateTransition.Kind.RESOLVED,
                                StateTransition.Kind.LAPSED)
                        .contains(step.kind());
                after.compute(key, (same, old) -> ended ? null : step.track());
            }
        }
        tracks.compute(domain, (same, old) -> after.isEmpty() ? null : after);
        forgetWhatIsNotNeeded(history, minute + 1, horizonMinute, reach);
        return steps;
    }

    /** A key that goes missing while that cannot be judged must be remembered, or its absence would never fire. */
    private boolean mayHaveVanished(String domain, ConditionResult judgement, long minutesUnseen) {
        return !isExact(domain)
                && minutesUnseen > 0
                && judgement.outcome() == ConditionState.UNKNOWN
                && !judgement.test().looksUp()
                && RuleMeasurement.isATotal(judgement.test().measure())
                && Double.isFinite(judgement.threshold());
    }

    /** Whether the rule names the one thing that it watches, whose absence is then always worth judging. */
    private boolean isExact(String domain) {
        return namedDomains.contains(domain) && rule.apart().isEmpty();
    }

    private Verdict judge(ConditionEvaluator judge, long minute, @Nullable AlertState before) {
        LocalTime time = Instant.ofEpochMilli(minute * ReportMetricSource.MINUTE)
                .atZone(rule.zoneId())
                .toLocalTime();
        boolean onDuty = rule.conditions().stream().anyMatch(condition -> appliesAt(condition, time));
        Map<Integer, Double> thresholds = new HashMap<>();
        Verdict worst = null;
        int place = 0;
        for (Condition condition : rule.conditions()) {
            ConditionResult joined = null;
            for (Condition test : condition.withJoined()) {
                ConditionResult own = judge.judge(
                        test, before == null ? null : before.heldTo().get(place), condition.poolsQuietMinutes());
                if (holdsItsThreshold(test) && Double.isFinite(own.threshold())) {
                    thresholds.put(place, own.threshold());
                }
                place++;
                joined = joined == null
                        ? own
                        : own.outcome().compareTo(joined.outcome()) < 0
                                ? own.outcome() == ConditionState.HEALTHY ? own : joined.as(own.outcome(), own.doubt())
                                : joined;
            }
            ConditionResult all = requireNonNull(joined);
            boolean counts = !onDuty || appliesAt(condition, time);
            if (!appliesAt(condition, time) && all.outcome().compareTo(ConditionState.PENDING) >= 0) {
                // The end of a condition's hours is no recovery, unless another takes over with the same measure.
                all = all.as(ConditionState.UNKNOWN, "outsideHours");
                counts |= rule.conditions().stream()
                        .noneMatch(other ->
                                appliesAt(other, time) && other.measure().equals(condition.measure()));
            }
            if (counts && (worst == null || isWorse(all, condition.level(), worst))) {
                worst = new Verdict(all, condition.level(), thresholds);
            }
        }
        return requireNonNull(worst);
    }

    private static boolean appliesAt(Condition condition, LocalTime time) {
        return condition
                .hours()
                .map(hours -> ActiveHours.parse(hours).hold(time))
                .orElse(true);
    }

    private static boolean holdsItsThreshold(Condition test) {
        return test.unseenDays().isPresent()
                || test.against()
                        .filter(baseline -> ConditionEvaluator.offsetOf(baseline) == 0)
                        .isPresent();
    }

    private static boolean isWorse(ConditionResult judgement, Severity severity, Verdict other) {
        int order = judgement.outcome().compareTo(other.judgement().outcome());
        return order > 0
                || (order == 0
                        && judgement.outcome() == ConditionState.BREACH
                        && severity.compareTo(other.severity()) > 0);
    }

    private StateTransition advance(AlertState before, Verdict verdict, long minute, long seenMinute) {
        ConditionResult judgement = verdict.judgement();
        ConditionState outcome = judgement.outcome();
        boolean fires = outcome == ConditionState.BREACH && !before.fires();
        boolean escalates = outcome == ConditionState.BREACH
                && before.fires()
                && verdict.severity().compareTo(before.severity()) > 0;
        Map<Integer, Double> heldTo = new TreeMap<>(outcome == ConditionState.BREACH ? verdict.thresholds() : Map.of());
        heldTo.putAll(before.heldTo());
        // A quiet service has minutes without calls between its healthy ones.
        int healthyMinutes = outcome == ConditionState.HEALTHY
                ? before.healthyMinutes() + 1
                : ConditionEvaluator.NO_DATA.equals(judgement.doubt()) ? before.healthyMinutes() : 0;
        AlertState after = new AlertState(
                before.domain(),
                before.key(),
                before.sinceMinute(),
                fires ? Long.valueOf(minute) : before.firedMinute(),
                escalates || !before.fires() ? verdict.severity() : before.severity(),
                healthyMinutes,
                seenMinute,
                heldTo,
                judgement.doubt(),
                outcome == ConditionState.BREACH ? null : before.edited());

        StateTransition.Kind kind;
        if (fires || escalates) {
            kind = fires ? StateTransition.Kind.FIRED : StateTransition.Kind.ESCALATED;
        } else if (!before.fires()) {
            kind = outcome == ConditionState.PENDING
                            || (mayHaveVanished(before.domain(), judgement, minute - seenMinute)
                                    && minute - seenMinute < LAPSE_MINUTES)
                    ? StateTransition.Kind.PENDING
                    : StateTransition.Kind.CLEARED;
        } else if (outcome == ConditionState.HEALTHY && healthyMinutes >= rule.healthyMinutesToRecover()) {
            kind = after.edited() == null ? StateTransition.Kind.RESOLVED : StateTransition.Kind.LAPSED;
        } else {
            boolean gone = minute - seenMinute >= LAPSE_MINUTES
                    && !(isExact(before.domain()) && outcome == ConditionState.BREACH);
            kind = gone ? StateTransition.Kind.LAPSED : StateTransition.Kind.STILL_FIRING;
        }
        return new StateTransition(kind, after, judgement);
    }

    private void forgetWhatIsNotNeeded(MinuteHistory history, long next, long horizonMinute, int reach) {
        history.forget(horizonMinute + 1 - MinuteHistory.UNSETTLED_MINUTES, Long.MAX_VALUE);
        boolean needsTheHour = checks.stream().anyMatch(test -> test.against().equals(Optional.of(Baseline.HOUR)));
        // Other rules pool seldom, and read those minutes again when they do.
        boolean poolsOften = (needsTheHour || tracks.containsKey(history.domain))
                && checks.stream().anyMatch(Condition::poolsQuietMinutes);
        int span = longestWindow + (needsTheHour ? ConditionEvaluator.HOUR_MINUTES : 0) + (poolsOften ? reach : 0);
        long from = Long.MIN_VALUE;
        for (int offset : new int[] {
            ConditionEvaluator.offsetOf(Baseline.WEEK), ConditionEvaluator.offsetOf(Baseline.YESTERDAY), 0
        }) {
            long start = next - offset - span;
            if (start > from) {
                history.forget(from, start);
            }
            // What was read ahead of a baseline is needed soon.
            from = next - offset + ConditionEvaluator.HOUR_MINUTES;
        }
    }
}
