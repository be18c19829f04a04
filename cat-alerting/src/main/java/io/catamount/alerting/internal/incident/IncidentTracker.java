package io.catamount.alerting.internal.incident;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.evaluation.AlertState;
import io.catamount.alerting.internal.evaluation.ConditionResult;
import io.catamount.alerting.internal.evaluation.ConditionState;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.server.alert.Alert;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the steps of evaluation into incidents. For one thread. */
public final class IncidentTracker {
    private static final long MINUTE = 60_000;

    /** A long window's first minutes were healthy, and would hide what changed in its last. */
    private static final int MAX_MINUTES_EXPLAINED = 10;

    private static final int MAX_VALUES_KEPT = 60;

    /** Those that fire, and those whose end has yet to be told and archived. */
    public final Map<String, Incident> byId = new LinkedHashMap<>();

    /** The names that ids were made from, by the present rule, domain and key of the incidents that were renamed. */
    private final Map<List<Object>, String> firstNames = new HashMap<>();

    private final AlertExplainer explainer;

    public IncidentTracker(AlertExplainer explainer) {
        this.explainer = explainer;
    }

    public String idOf(String rule, AlertState track) {
        String firedAs = firstNames.getOrDefault(List.of(rule, track.domain(), track.key()), rule);
        String id = AlertIds.of(firedAs, track.domain(), track.key(), requireNonNull(track.firedMinute()));
        return byId.containsKey(id) ? id : AlertIds.of(rule, track.domain(), track.key(), track.firedMinute());
    }

    /** Call it whenever the rules have changed, or were loaded. The map is from old names to new ones. */
    public void follow(Map<String, String> renamed) {
        byId.replaceAll((id, incident) -> {
            String name = renamed.get(incident.alert().rule());
            return name == null ? incident : incident.renamed(name);
        });
        firstNames.clear();
        for (Incident incident : byId.values()) {
            if (incident.firedAs() != null) {
                firstNames.put(
                        List.of(incident.alert().rule(), incident.alert().domain(), incident.key()),
                        incident.firedAs());
            }
        }
    }

    public void apply(RuleEvaluator watch, StateTransition step, long endMillis) {
        AlertState track = step.track();
        if (!track.fires()) {
            return;
        }
        String id = idOf(watch.rule.name(), track);
        ConditionResult judgement = step.judgement();
        Map<String, String> values = watch.selection.valuesUnder(track.key());
        String summary = AlertMessages.summary(watch.rule.source(), values, judgement);
        Incident known = byId.get(id);
        Incident incident = known != null ? known : open(watch, id, step, endMillis);
        // A minute that cannot be judged leaves the last value that could.
        if (judgement.outcome() != ConditionState.UNKNOWN) {
            Alert old = incident.alert();
            incident = incident.with(
                    new Alert(
                            id,
                            old.rule(),
                            old.domain(),
                            old.labels(),
                            track.severity(),
                            old.status(),
                            old.firedMillis(),
                            null,
                            summary,
                            finite(judgement.value()),
                            finite(judgement.threshold()),
                            old.findings(),
                            old.chartUrl(),
                            old.traceUrl()),
                    null);
        }
        List<@Nullable Double> judged = judgement.values().stream()
                .skip(Math.max(0, judgement.values().size() - MAX_VALUES_KEPT))
                .<@Nullable Double>map(IncidentTracker::finite)
                .toList();
        byId.put(
                id,
                switch (step.kind()) {
                    case FIRED -> incident.noting(new Incident.Event(endMillis, "fired", summary, judged, null));
                    // What was acknowledged was a warning.
                    case ESCALATED ->
                        incident.acknowledged(null)
                                .noting(new Incident.Event(endMillis, "escalated", summary, judged, null));
                    case RESOLVED ->
                        incident.ended(
                                Alert.Status.RESOLVED,
                                new Incident.Event(endMillis, "resolved", summary, judged, null));
                    case LAPSED ->
                        lapsed(
                                incident,
                                endMillis,
                                track.edited() == null
                                        ? "There has been no data for a day."
                                        : "Its rule was changed, and it has not breached the new conditions.");
                    default -> incident.with(incident.alert(), track.doubt());
                });
    }

    public void lapse(String id, long nowMillis, String why) {
        byId.computeIfPresent(id, (same, incident) -> lapsed(incident, nowMillis, why));
    }

    private static Incident lapsed(Incident incident, long nowMillis, String why) {
        return incident.ended(Alert.Status.LAPSED, Incident.Event.of(nowMillis, "lapsed", why));
    }

    private Incident open(RuleEvaluator watch, String id, StateTransition step, long endMillis) {
        AlertState track = step.track();
        Map<String, String> values = watch.selection.valuesUnder(track.key());
        long fromMillis = endMillis - Math.min(step.judgement().test().windowMinutes(), MAX_MINUTES_EXPLAINED) * MINUTE;
        AlertExplainer.Proof proof = explainer.explain(
                watch.rule.source(),
                step.judgement().test().measure(),
                track.domain(),
                values,
                fromMillis,
                endMillis,
                step.judgement().traceId());
        Alert alert = new Alert(
                id,
                watch.rule.name(),
                track.domain(),
                values,
                track.severity(),
                Alert.Status.FIRING,
                endMillis,
                null,
                "",
                null,
                null,
                proof.findings(),
                proof.chartUrl(),
                proof.traceUrl());
        return new Incident(alert, track.key(), null, null, Map.of(), List.of(), null);
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
