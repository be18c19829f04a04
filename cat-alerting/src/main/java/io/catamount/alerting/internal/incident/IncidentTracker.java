package io.catamount.alerting.internal.incident;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.evaluation.AlertState;
import io.catamount.alerting.internal.evaluation.ConditionResult;
import io.catamount.alerting.internal.evaluation.ConditionState;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.Team;
import io.catamount.server.alert.Alert;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens, updates and ends incidents as their states change. For one thread. */
public final class IncidentTracker {
    private static final long MINUTE = 60_000;

    /** Of its window, an alert's chart is centred on so many. */
    private static final int MAX_MINUTES_CHARTED = 10;

    /** An alert without findings is explained anew for so long. */
    private static final long EXPLAINED_WITHIN_MILLIS = 10 * MINUTE;

    private static final int MAX_VALUES_KEPT = 60;

    /** The incidents that fire, and those whose end has yet to be notified and archived. */
    public final Map<String, Incident> byId = new LinkedHashMap<>();

    /** For incidents whose rule was renamed: the name that their id was made from, by present rule, domain and key. */
    private final Map<List<Object>, String> firstNames = new HashMap<>();

    private final AlertExplainer explainer;

    public IncidentTracker(AlertExplainer explainer) {
        this.explainer = explainer;
    }

    public String idOf(String rule, AlertState state) {
        String firedAs = firstNames.getOrDefault(List.of(rule, state.domain(), state.key()), rule);
        String id = AlertIds.of(firedAs, state.domain(), state.key(), requireNonNull(state.firedMinute()));
        return byId.containsKey(id) ? id : AlertIds.of(rule, state.domain(), state.key(), state.firedMinute());
    }

    /** Call it whenever the rules have changed, or were loaded. The map is from old names to new ones. */
    public void applyRenames(Map<String, String> renamed) {
        byId.replaceAll((id, incident) -> {
            String name = renamed.get(incident.alert().rule());
            return name == null ? incident : incident.renamed(name);
        });
        firstNames.clear();
        for (Incident incident : byId.values()) {
            if (incident.firedAs() != null) {
                firstNames.put(
                        List.of(
                                incident.alert().rule(),
                                AlertServices.of(incident.alert()).toString(),
                                incident.key()),
                        incident.firedAs());
            }
        }
    }

    public void apply(RuleEvaluator evaluator, StateTransition transition, long endMillis) {
        AlertState state = transition.state();
        if (!state.fires()) {
            return;
        }
        String id = idOf(evaluator.rule.name(), state);
        ConditionResult result = transition.result();
        Map<String, String> values = evaluator.selector.valuesUnder(state.key());
        String summary = AlertMessages.summary(evaluator.rule.source(), values, result);
        Incident known = byId.get(id);
        Incident incident = known != null ? known : open(evaluator, id, transition, endMillis);
        if (known == null
                || (known.alert().findings().stream().allMatch(AlertExplainer::namesNoCause)
                        && result.outcome() == ConditionState.BREACH
                        && endMillis - known.alert().firedMillis() <= EXPLAINED_WITHIN_MILLIS)) {
            incident = explained(incident, evaluator, transition, endMillis);
        }
        // A minute that cannot be evaluated keeps the last value that could.
        if (result.outcome() != ConditionState.UNKNOWN) {
            Alert measured = AlertBuilder.from(incident.alert())
                    .severity(state.severity())
                    .summary(summary)
                    .measured(finite(result.value()), finite(result.threshold()))
                    .build();
            incident = incident.with(measured, null);
        }
        List<@Nullable Double> judged = result.values().stream()
                .skip(Math.max(0, result.values().size() - MAX_VALUES_KEPT))
                .<@Nullable Double>map(IncidentTracker::finite)
                .toList();
        byId.put(
                id,
                switch (transition.kind()) {
                    case FIRED -> incident.withEvent(new Incident.Event(endMillis, "fired", summary, judged, null));
                    // The acknowledgement was of a warning, and does not cover a critical alert.
                    case ESCALATED ->
                        incident.acknowledged(null)
                                .withEvent(new Incident.Event(endMillis, "escalated", summary, judged, null));
                    case RESOLVED ->
                        incident.ended(
                                Alert.Status.RESOLVED,
                                new Incident.Event(endMillis, "resolved", summary, judged, null));
                    case LAPSED ->
                        lapsed(
                                incident,
                                endMillis,
                                state.edited() == null
                                        ? "There has been no data for a day."
                                        : "Its rule was changed, and it has not breached the new conditions.");
                    default -> incident.with(incident.alert(), state.doubt());
                });
    }

    public void lapse(String id, long nowMillis, String why) {
        byId.computeIfPresent(id, (same, incident) -> lapsed(incident, nowMillis, why));
    }

    private static Incident lapsed(Incident incident, long nowMillis, String why) {
        return incident.ended(Alert.Status.LAPSED, Incident.Event.of(nowMillis, "lapsed", why));
    }

    private Incident open(RuleEvaluator evaluator, String id, StateTransition transition, long endMillis) {
        AlertState state = transition.state();
        Map<String, String> values = evaluator.selector.valuesUnder(state.key());
        long fromMillis =
                endMillis - Math.min(transition.result().test().windowMinutes(), MAX_MINUTES_CHARTED) * MINUTE;
        ServiceKey service = ServiceKey.parse(state.domain());
        Optional<Team> owner = explainer.teams.get().ownerOf(service);
        Alert alert = new AlertBuilder(
                        id,
                        AlertServices.nameOf(state.domain()),
                        AlertServices.labelsOf(state.domain(), values),
                        endMillis)
                .rule(evaluator.rule.name())
                .severity(state.severity())
                .links(explainer.chartUrl(evaluator.rule.source(), state.domain(), values, fromMillis, endMillis), null)
                .owner(
                        owner.map(Team::name).orElse(null),
                        owner.flatMap(team -> team.runbookOf(service)).orElse(null))
                .build();
        return new Incident(alert, state.key(), null, null, Map.of(), List.of(), null, null);
    }

    private Incident explained(Incident incident, RuleEvaluator evaluator, StateTransition transition, long endMillis) {
        Alert alert = incident.alert();
        AlertExplainer.Explanation explanation = explainer.explain(
                evaluator.rule.source(),
                transition.result().test().measure(),
                transition.state().domain(),
                evaluator.selector.valuesUnder(transition.state().key()),
                alert.firedMillis(),
                endMillis,
                transition.result().traceId());
        String cause = explanation.cause();
        Incident changed = incident.with(
                        AlertBuilder.from(alert)
                                .findings(explanation.findings().isEmpty() ? alert.findings() : explanation.findings())
                                .links(
                                        alert.chartUrl(),
                                        alert.traceUrl() != null ? alert.traceUrl() : explanation.traceUrl())
                                .build(),
                        incident.doubt())
                .withCause(cause == null ? null : new Incident.CauseLink(cause, Map.of()));
        return endMillis == alert.firedMillis()
                        || explanation.findings().isEmpty()
                        || (!alert.findings().isEmpty()
                                && AlertExplainer.namesNoCause(
                                        explanation.findings().get(0)))
                ? changed
                : changed.withEvent(Incident.Event.of(
                        endMillis, "explained", explanation.findings().get(0)));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
