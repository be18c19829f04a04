package io.catamount.alerting.internal.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.catamount.alerting.internal.rule.ActiveHours;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Baseline;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.ServicePattern;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.common.message.ServiceKey;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Evaluates one rule, minute after minute, for live alerts and for back-tests alike. For one thread. */
public final class RuleEvaluator {
    /** The most keys of one domain that can be pending or firing at once. */
    private static final int MAX_STATES = 1_000;

    private static final int LAPSE_MINUTES = 24 * 60;
    private static final Comparator<List<String>> KEY_ORDER =
            Comparator.comparing(key -> key.toArray(String[]::new), Arrays::compare);

    public final AlertRule rule;
    public final RowSelector selector;
    private final ServicePattern services;
    private final List<Condition> checks;
    private final int longestWindow;
    private final Map<String, MinuteHistory> histories = new HashMap<>();
    private final Map<String, Map<List<String>, AlertState>> states = new HashMap<>();

    /** The domains that the rule's names without a wildcard stand for, as of the directory. */
    private Set<String> namedDomains = Set.of();

    private @Nullable ServiceDirectory directory;

    /** The worst result of a rule's conditions for one key. */
    private record Verdict(ConditionResult result, Severity severity, Map<Integer, Double> thresholds) {}

    public RuleEvaluator(AlertRule rule, Collection<AlertState> carriedOver) {
        this.rule = rule;
        selector = new RowSelector(rule);
        services = rule.services();
        checks = rule.checks();
        longestWindow = checks.stream().mapToInt(Condition::windowMinutes).max().orElseThrow();
        carriedOver.stream()
                .filter(state -> services.matches(ServiceKey.parse(state.domain())) && !selector.excludes(state.key()))
                .forEach(state -> statesOf(state.domain()).put(state.key(), state));
    }

    /** The evaluator of the edited rule, with the states that still apply to it. */
    public RuleEvaluator editedTo(AlertRule next) {
        if (next.equals(rule)) {
            return this;
        }
        boolean keepsConditions = next.conditions().containsAll(rule.conditions())
                && next.zoneId().equals(rule.zoneId());
        boolean keepsThresholds = next.checks().equals(checks);
        return new RuleEvaluator(
                next,
                states().stream()
                        .filter(state -> rule.isContinuedBy(next)
                                && (keepsThresholds || state.heldTo().isEmpty()))
                        .map(state -> keepsConditions || !state.fires() ? state : state.afterAnEdit())
                        .toList());
    }

    /** For a clock that has gone back: a copy without the states that fired, or turned pending, in this minute or later. */
    public RuleEvaluator rewoundTo(long minute) {
        return new RuleEvaluator(
                rule,
                states().stream()
                        .filter(state -> requireNonNullElse(state.firedMinute(), state.sinceMinute()) < minute)
                        .map(state -> state.seenNoLaterThan(minute))
                        .toList());
    }

    private Map<List<String>, AlertState> statesOf(String domain) {
        return states.computeIfAbsent(domain, absent -> new HashMap<>());
    }

    public List<AlertState> states() {
        return states.values().stream()
                .flatMap(ofDomain -> ofDomain.values().stream())
                .toList();
    }

    public void drop(String domain, List<String> key) {
        statesOf(domain).remove(key);
    }

    public Collection<String> domainsIn(MetricSource metrics) {
        Set<String> watched = new TreeSet<>(states.keySet());
        lookUpNames(metrics);
        watched.addAll(namedDomains);
        services.among(metrics.services()).forEach(service -> watched.add(service.toString()));
        return watched;
    }

    @SuppressWarnings("ReferenceEquality") // A directory is made anew only when it changes.
    private void lookUpNames(MetricSource metrics) {
        ServiceDirectory latest = metrics.services();
        if (latest != directory) {
            directory = latest;
            namedDomains =
                    services.named(latest).stream().map(ServiceKey::toString).collect(Collectors.toSet());
        }
    }

    /**
     * Evaluates one finished minute of one domain.
     *
     * @param horizonMinute the first that has not finished
     * @param observer is given every key's result, the healthy ones too
     */
    public List<StateTransition> evaluate(
            MetricSource metrics,
            String domain,
            long minute,
            long horizonMinute,
            BiConsumer<List<String>, ConditionResult> observer) {
        lookUpNames(metrics);
        MinuteHistory history = histories.computeIfAbsent(domain, absent -> new MinuteHistory(domain, selector));
        // One minute more than the window, so that a key is still evaluated when it has just gone missing for that
        // long.
        List<MetricSource.Minute> recent = history.get(metrics, minute - longestWindow, minute + 1, horizonMinute);
        Map<List<String>, AlertState> ofDomain = statesOf(domain);
        Set<List<String>> keys = new TreeSet<>(KEY_ORDER);
        keys.addAll(ofDomain.keySet());
        recent.forEach(one -> keys.addAll(one.samples().keySet()));
        if (isExact(domain)) {
            keys.add(List.of());
        }
        int reach = MinuteHistory.reachFor(recent.get(longestWindow));

        // Nothing changes until every key is evaluated, so that a failed read loses no firing and no recovery.
        Map<List<String>, AlertState> after = new HashMap<>(ofDomain);
        List<StateTransition> transitions = new ArrayList<>();
        for (List<String> key : keys) {
            AlertState before = ofDomain.get(key);
            KeySeries series = new KeySeries(metrics, history, key, minute, horizonMinute);
            Verdict verdict = evaluateKey(
                    new ConditionEvaluator(series, reach, before != null && before.fires()), minute, before);
            observer.accept(key, verdict.result());
            boolean seen = recent.get(longestWindow).samples().containsKey(key);
            boolean suspect = verdict.result().outcome().compareTo(ConditionState.PENDING) >= 0
                    || mayHaveVanished(domain, verdict.result(), seen ? 0 : 1);
            if (before != null || (suspect && after.size() < MAX_STATES)) {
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
                StateTransition transition = advance(known, verdict, minute, seen ? minute : known.seenMinute());
                transitions.add(transition);
                boolean ended = transition.kind().endsState();
                after.compute(key, (same, old) -> ended ? null : transition.state());
            }
        }
        states.compute(domain, (same, old) -> after.isEmpty() ? null : after);
        trimHistory(history, minute + 1, horizonMinute, reach);
        return transitions;
    }

    /** A key that goes missing in a minute with incomplete data must be remembered, or its absence would never fire. */
    private boolean mayHaveVanished(String domain, ConditionResult result, long minutesUnseen) {
        return !isExact(domain)
                && minutesUnseen > 0
                && result.outcome() == ConditionState.UNKNOWN
                && !result.test().alertsOnHigh()
                && RuleMeasurement.isATotal(result.test().measure())
                && Double.isFinite(result.threshold());
    }

    /** Whether the rule names exactly one domain and key, whose absence is then always evaluated. */
    private boolean isExact(String domain) {
        return namedDomains.contains(domain) && rule.splitBy().isEmpty();
    }

    private Verdict evaluateKey(ConditionEvaluator evaluator, long minute, @Nullable AlertState before) {
        LocalTime time = Instant.ofEpochMilli(minute * MetricSource.MINUTE)
                .atZone(rule.zoneId())
                .toLocalTime();
        boolean anyApplies = rule.conditions().stream().anyMatch(condition -> appliesAt(condition, time));
        Map<Integer, Double> thresholds = new HashMap<>();
        Verdict worst = null;
        int index = 0;
        for (Condition condition : rule.conditions()) {
            ConditionResult joined = null;
            for (Condition test : condition.withJoined()) {
                ConditionResult own = evaluator.evaluate(
                        test, before == null ? null : before.heldTo().get(index), condition.poolsQuietMinutes());
                if (holdsItsThreshold(test) && Double.isFinite(own.threshold())) {
                    thresholds.put(index, own.threshold());
                }
                index++;
                joined = joined == null
                        ? own
                        : own.outcome().compareTo(joined.outcome()) < 0
                                ? own.outcome() == ConditionState.HEALTHY ? own : joined.as(own.outcome(), own.doubt())
                                : joined;
            }
            ConditionResult all = requireNonNull(joined);
            boolean counts = !anyApplies || appliesAt(condition, time);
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
                .map(hours -> ActiveHours.parse(hours).contains(time))
                .orElse(true);
    }

    private static boolean holdsItsThreshold(Condition test) {
        return test.unseenDays().isPresent()
                || test.against()
                        .filter(baseline -> KeySeries.offsetOf(baseline) == 0)
                        .isPresent();
    }

    private static boolean isWorse(ConditionResult result, Severity severity, Verdict other) {
        int order = result.outcome().compareTo(other.result().outcome());
        return order > 0
                || (order == 0
                        && result.outcome() == ConditionState.BREACH
                        && severity.compareTo(other.severity()) > 0);
    }

    private StateTransition advance(AlertState before, Verdict verdict, long minute, long seenMinute) {
        ConditionResult result = verdict.result();
        ConditionState outcome = result.outcome();
        boolean fires = outcome == ConditionState.BREACH && !before.fires();
        boolean escalates = outcome == ConditionState.BREACH
                && before.fires()
                && verdict.severity().compareTo(before.severity()) > 0;
        Map<Integer, Double> heldTo = new TreeMap<>(outcome == ConditionState.BREACH ? verdict.thresholds() : Map.of());
        heldTo.putAll(before.heldTo());
        // A quiet service has minutes without calls between its healthy ones.
        int healthyMinutes = outcome == ConditionState.HEALTHY
                ? before.healthyMinutes() + 1
                : ConditionEvaluator.NO_DATA.equals(result.doubt()) ? before.healthyMinutes() : 0;
        AlertState after = new AlertState(
                before.domain(),
                before.key(),
                before.sinceMinute(),
                fires ? Long.valueOf(minute) : before.firedMinute(),
                escalates || !before.fires() ? verdict.severity() : before.severity(),
                healthyMinutes,
                seenMinute,
                heldTo,
                result.doubt(),
                outcome == ConditionState.BREACH ? null : before.edited());

        StateTransition.Kind kind;
        if (fires || escalates) {
            kind = fires ? StateTransition.Kind.FIRED : StateTransition.Kind.ESCALATED;
        } else if (!before.fires()) {
            kind = outcome == ConditionState.PENDING
                            || (mayHaveVanished(before.domain(), result, minute - seenMinute)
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
        return new StateTransition(kind, after, result);
    }

    private void trimHistory(MinuteHistory history, long next, long horizonMinute, int reach) {
        history.forget(horizonMinute + 1 - MinuteHistory.UNSETTLED_MINUTES, Long.MAX_VALUE);
        boolean needsTheHour = checks.stream().anyMatch(test -> test.against().equals(Optional.of(Baseline.HOUR)));
        // Other rules pool seldom, and read those minutes again when they do.
        boolean poolsOften = (needsTheHour || states.containsKey(history.domain))
                && checks.stream().anyMatch(Condition::poolsQuietMinutes);
        int span = longestWindow + (needsTheHour ? KeySeries.HOUR_MINUTES : 0) + (poolsOften ? reach : 0);
        long from = Long.MIN_VALUE;
        for (int offset : new int[] {KeySeries.offsetOf(Baseline.WEEK), KeySeries.offsetOf(Baseline.YESTERDAY), 0}) {
            long start = next - offset - span;
            if (start > from) {
                history.forget(from, start);
            }
            // What was read ahead of a baseline is needed soon.
            from = next - offset + KeySeries.HOUR_MINUTES;
        }
    }
}
