package io.catamount.alerting.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.evaluation.AlertState;
import io.catamount.alerting.internal.evaluation.MetricSource;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.incident.IncidentTracker;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Evaluates all enabled rules, each with its {@link RuleEvaluator}, and passes the transitions on. For one thread. */
final class RuleSetEvaluator {
    private static final Logger LOG = LoggerFactory.getLogger(RuleSetEvaluator.class);
    private static final long MINUTE = 60_000;
    private static final int MAX_FIRING = 10_000;

    final RuleFailures failures = new RuleFailures();

    private final Map<String, RuleEvaluator> evaluators = new LinkedHashMap<>();
    private final IncidentTracker incidents;
    private final LogThrottle logThrottle;

    /** A rule with its pending and firing keys, as they are stored. */
    record StoredRule(AlertRule rule, List<AlertState> tracks) {}

    RuleSetEvaluator(IncidentTracker incidents, Clock clock) {
        this.incidents = incidents;
        logThrottle = new LogThrottle(clock);
    }

    void restore(StoredRule stored) {
        evaluators.put(stored.rule.name(), new RuleEvaluator(stored.rule, stored.tracks));
    }

    List<StoredRule> toStored() {
        return evaluators.values().stream()
                .map(evaluator -> new StoredRule(evaluator.rule, evaluator.states()))
                .filter(stored -> !stored.tracks.isEmpty())
                .toList();
    }

    /** Each rule takes over what still applies of the states that it had, perhaps under an old name. */
    void replaceRules(List<AlertRule> rules, Map<String, String> renamed) {
        Map<String, RuleEvaluator> old = new HashMap<>();
        evaluators.forEach((name, evaluator) -> old.put(renamed.getOrDefault(name, name), evaluator));
        evaluators.clear();
        for (AlertRule rule : rules) {
            RuleEvaluator before = old.get(rule.name());
            evaluators.put(rule.name(), before == null ? new RuleEvaluator(rule, List.of()) : before.editedTo(rule));
        }
        failures.keepOnly(failure -> evaluators.containsKey(failure.rule())
                && evaluators.get(failure.rule()).equals(old.get(failure.rule())));
    }

    void rewindTo(long minute) {
        evaluators.replaceAll((name, evaluator) -> evaluator.rewoundTo(minute));
    }

    /** Goes domain by domain, so that the rules of each share what is read of it. */
    void evaluate(MetricSource metrics, long minute, long horizon) {
        Map<String, List<RuleEvaluator>> byDomain = new TreeMap<>();
        for (RuleEvaluator evaluator : evaluators.values()) {
            for (String domain : evaluator.domainsIn(metrics)) {
                byDomain.computeIfAbsent(domain, absent -> new ArrayList<>()).add(evaluator);
            }
        }
        byDomain.forEach((domain, rules) -> rules.forEach(rule -> evaluate(rule, metrics, domain, minute, horizon)));
        failures.keepOnly(failure -> byDomain.containsKey(failure.domain()));
    }

    /** A rule that fails keeps its states, and does not delay the others. */
    private void evaluate(RuleEvaluator evaluator, MetricSource metrics, String domain, long minute, long horizon) {
        RuntimeException thrown = failures.evaluate(evaluator.rule.name(), domain, minute, due -> {
            for (StateTransition transition : evaluator.evaluate(metrics, domain, due, horizon, (key, result) -> {})) {
                if (transition.kind() == StateTransition.Kind.FIRED && incidents.byId.size() >= MAX_FIRING) {
                    evaluator.drop(domain, transition.state().key());
                } else {
                    incidents.apply(evaluator, transition, (due + 1) * MINUTE);
                }
            }
        });
        if (thrown != null && logThrottle.allows()) {
            LOG.error("The rule {} could not be evaluated", evaluator.rule.name(), thrown);
        }
    }

    void drop(Incident incident) {
        requireNonNull(evaluators.get(incident.alert().rule()))
                .drop(AlertServices.of(incident.alert()).toString(), incident.key());
    }

    /** The ids of the incidents that some rule has a firing state for. */
    Set<String> firingIds() {
        return evaluators.values().stream()
                .flatMap(evaluator -> evaluator.states().stream()
                        .filter(AlertState::fires)
                        .map(state -> incidents.idOf(evaluator.rule.name(), state)))
                .collect(Collectors.toSet());
    }

    List<PendingAlert> pending() {
        return evaluators.values().stream()
                .flatMap(evaluator -> evaluator.states().stream()
                        .filter(state -> !state.fires())
                        .map(state -> new PendingAlert(
                                evaluator.rule.name(),
                                AlertServices.nameOf(state.domain()),
                                AlertServices.labelsOf(state.domain(), evaluator.selector.valuesUnder(state.key())),
                                state.severity(),
                                (state.sinceMinute() + 1) * MINUTE)))
                .toList();
    }
}
