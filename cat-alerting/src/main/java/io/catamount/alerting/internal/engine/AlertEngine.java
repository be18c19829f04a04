package io.catamount.alerting.internal.engine;

import io.catamount.alerting.internal.evaluation.MetricSource;
import io.catamount.alerting.internal.evaluation.ServerMetricSource;
import io.catamount.alerting.internal.incident.AlertExplainer;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.incident.IncidentArchive;
import io.catamount.alerting.internal.incident.IncidentTracker;
import io.catamount.alerting.internal.notification.AlertNotifier;
import io.catamount.alerting.internal.notification.OutgoingNotification;
import io.catamount.alerting.internal.notification.SilenceRepository;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.alert.Alert;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Evaluates every rule at the end of every minute, and has the senders notified. Safe for any thread.
 *
 * <p>The next minute to evaluate, what is pending and firing, and the notifications that follow are stored as one document
 * before any sender is offered anything. So a restart skips no minute, fires nothing again, and at worst offers a
 * notification that the sender already has.
 */
public final class AlertEngine {
    /** How long evaluation waits after a minute's end, or the server's start, for clients' trees to arrive and be counted. */
    public static final long DELAY_MILLIS = 15_000;

    private static final Logger LOG = LoggerFactory.getLogger(AlertEngine.class);
    private static final long MINUTE = 60_000;
    private static final int MAX_MINUTES_CAUGHT_UP = 24 * 60;
    private static final int MAX_MINUTES_AWAITING_LAG = 5;
    private static final int MAX_MINUTES_AHEAD = 5;
    private static final long LONGEST_TICK_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final String KEY = "all";

    private final Parts parts;
    private final DocumentCollection<StoredState> stored;
    private final IncidentTracker incidents;
    private final RuleSetEvaluator ruleSet;
    private final ServerMetricSource serverMetrics = new ServerMetricSource();
    private final List<OutgoingNotification> unsent = new ArrayList<>();
    private final List<Incident> ended = new ArrayList<>();
    private final long startedNanos;

    /** Fair, so that a reader gets in between two minutes of catching up. */
    private final Lock lock = new ReentrantLock(true);

    /** What readers get while a minute is evaluated, which takes seconds in a large fleet. */
    private volatile @Nullable Snapshot beforeEvaluation;

    private @Nullable AlertDefinitions adopted;
    private long nextMinute;

    /** Where evaluation stood when the clock last went back, in case the clock returns there. */
    private @Nullable Long minuteBeforeStepBack;

    private long evaluationNanos;
    private long sampledMinute;
    private boolean unsaved = true;

    /** The engine's collaborators, as {@link AlertingService} joins them. */
    record Parts(
            ServiceReports reports,
            RuleRepository rules,
            SilenceRepository silences,
            IncidentArchive archive,
            AlertNotifier notifier,
            AlertExplainer explainer,
            Supplier<Map<String, Double>> figures,
            Clock clock) {}

    /** The alerts once every minute before {@code evaluatedUntilMillis} is evaluated, and how long the last minute took. */
    public record Snapshot(
            long evaluatedUntilMillis,
            long evaluationMillis,
            List<Incident> firing,
            List<PendingAlert> pending,
            List<RuleFailure> failures) {}

    /** The stored document. */
    private record StoredState(
            long nextMinute,
            @Nullable Long minuteBeforeStepBack,
            List<RuleSetEvaluator.StoredRule> watched,
            List<Incident> incidents,
            List<OutgoingNotification> unsent) {}

    /** A first start begins with the minute that holds {@code firstMillis}. */
    AlertEngine(Store store, Parts parts, long firstMillis) {
        this.parts = parts;
        stored = new DocumentCollection<>(store, "alert-state", StoredState.class);
        incidents = new IncidentTracker(parts.explainer());
        ruleSet = new RuleSetEvaluator(incidents, parts.clock());
        startedNanos = parts.clock().nanos();
        sampledMinute = parts.clock().millis() / MINUTE - 1;
        nextMinute = firstMillis / MINUTE;
        for (StoredState document : stored.all()) {
            nextMinute = document.nextMinute();
            minuteBeforeStepBack = document.minuteBeforeStepBack();
            document.watched().forEach(ruleSet::restore);
            document.incidents()
                    .forEach(incident -> incidents.byId.put(incident.alert().id(), incident));
            unsent.addAll(document.unsent());
        }
        incidents.applyRenames(Map.of());
    }

    /** Call it a few times a second, from one thread. */
    public void tick() {
        long nowMillis = parts.clock().millis();
        long horizon = (nowMillis - DELAY_MILLIS) / MINUTE;
        locked(() -> followClockBack(horizon));
        if (horizon - 1 > sampledMinute) {
            sampledMinute = horizon - 1;
            Map<String, Double> figures = new HashMap<>(parts.figures().get());
            figures.put("failingRules", (double) locked(ruleSet.failures::all).size());
            serverMetrics.record(sampledMinute, figures);
        }
        locked(() -> adoptRules(Map.of()) && saveAndSend());
        long start = parts.clock().nanos();
        MetricSource metrics = new MetricSource(parts.reports(), serverMetrics, true);
        boolean isBehind = true;
        while (TimeUnit.NANOSECONDS.toMillis(start - startedNanos) >= DELAY_MILLIS
                && parts.clock().nanos() - start < LONGEST_TICK_NANOS
                && isBehind) {
            // In one go, or a reader would find an alert that has just ended neither firing nor in the archive.
            isBehind = locked(() -> {
                try {
                    return evaluateNextMinute(metrics, horizon) && saveAndSend();
                } finally {
                    beforeEvaluation = null;
                }
            });
        }
        locked(this::saveAndSend);
    }

    /** Otherwise a clock that was a year ahead for a moment would silence every rule for a year. */
    private boolean followClockBack(long horizon) {
        boolean wentBack = nextMinute > horizon + MAX_MINUTES_AHEAD;
        if (wentBack) {
            LOG.warn(
                    "The clock has gone back by {} minutes, and alerts are evaluated from there", nextMinute - horizon);
            minuteBeforeStepBack = nextMinute;
            nextMinute = horizon;
            sampledMinute = horizon - 1;
            long nowMillis = parts.clock().millis();
            ruleSet.rewindTo(horizon);
            incidents.byId.replaceAll((id, incident) -> incident.notifiedNoLaterThan(nowMillis));
            lapseOrphans("The server's clock went back to before it fired.");
            unsaved = true;
        } else if (minuteBeforeStepBack != null && horizon >= minuteBeforeStepBack) {
            // Minutes evaluated twice would fire under ids that senders know already, and so notify nobody.
            nextMinute = Math.max(nextMinute, minuteBeforeStepBack);
            minuteBeforeStepBack = null;
            unsaved = true;
        }
        return wentBack;
    }

    /**
     * Stores the definitions, and moves the silences and open alerts of renamed rules to their new names. Throws a
     * {@code BadFieldException} and changes nothing if a definition is invalid.
     *
     * @param renamed from old names to new ones
     */
    public void redefine(AlertDefinitions definitions, Map<String, String> renamed) {
        if (renamed.isEmpty()) {
            parts.rules().save(definitions);
            return;
        }
        // Under the lock, or a tick would take a rename for a removal.
        locked(() -> {
            // An edit just before may have freed the new name.
            if (!definitions.equals(parts.rules().current())) {
                adoptRules(Map.of());
            }
            parts.rules().save(definitions);
            try {
                parts.silences().applyRenames(definitions, renamed);
            } finally {
                adoptRules(renamed);
            }
            return saveAndSend();
        });
    }

    private boolean adoptRules(Map<String, String> renamed) {
        AlertDefinitions definitions = parts.rules().current();
        if (definitions.equals(adopted)) {
            return false;
        }
        ruleSet.replaceRules(definitions.enabledRules(), renamed);
        incidents.applyRenames(renamed);
        adopted = definitions;
        unsaved = true;
        lapseOrphans("Its rule was removed, switched off, or changed to test something else.");
        return true;
    }

    /** Ends the incidents for which no rule has a firing state. */
    private void lapseOrphans(String why) {
        long nowMillis = parts.clock().millis();
        Set<String> kept = ruleSet.firingIds();
        List<String> orphans = incidents.byId.keySet().stream()
                .filter(id -> !kept.contains(id))
                .toList();
        orphans.forEach(id -> incidents.lapse(id, nowMillis, why));
        if (!orphans.isEmpty()) {
            notifyAt(nowMillis);
        }
    }

    private boolean evaluateNextMinute(MetricSource metrics, long horizon) {
        if (nextMinute >= horizon
                || (horizon - nextMinute < MAX_MINUTES_AWAITING_LAG && metrics.isCountingBehind(nextMinute))) {
            return false;
        }
        beforeEvaluation = currentSnapshot();
        long minute = Math.max(nextMinute, horizon - MAX_MINUTES_CAUGHT_UP);
        long endMillis = (minute + 1) * MINUTE;
        long start = parts.clock().nanos();
        parts.explainer().startRound();
        ruleSet.evaluate(metrics, minute, horizon);
        nextMinute = minute + 1;
        notifyAt(endMillis);
        evaluationNanos = parts.clock().nanos() - start;
        return true;
    }

    private void notifyAt(long millis) {
        unsent.addAll(parts.notifier().plan(incidents.byId, millis));
        for (Incident incident : List.copyOf(incidents.byId.values())) {
            if (incident.alert().status() != Alert.Status.FIRING) {
                ended.add(incident);
                incidents.byId.remove(incident.alert().id());
            }
        }
        unsaved = true;
    }

    private boolean saveAndSend() {
        if (!unsaved && unsent.isEmpty()) {
            return false;
        }
        ended.forEach(parts.archive()::add);
        ended.clear();
        save();
        if (!unsent.isEmpty()) {
            unsent.forEach(parts.notifier()::offer);
            unsent.clear();
            save();
        }
        parts.notifier().remind(incidents.byId.values());
        return true;
    }

    private void save() {
        stored.put(
                KEY,
                new StoredState(
                        nextMinute,
                        minuteBeforeStepBack,
                        ruleSet.toStored(),
                        List.copyOf(incidents.byId.values()),
                        unsent));
        unsaved = false;
    }

    /** It does not wait for an evaluation. */
    public Snapshot snapshot() {
        try {
            while (true) {
                Snapshot earlier = beforeEvaluation;
                if (earlier != null) {
                    return earlier;
                }
                if (lock.tryLock(20, TimeUnit.MILLISECONDS)) {
                    try {
                        return currentSnapshot();
                    } finally {
                        lock.unlock();
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
    }

    private Snapshot currentSnapshot() {
        return new Snapshot(
                nextMinute * MINUTE,
                TimeUnit.NANOSECONDS.toMillis(evaluationNanos),
                incidents.byId.values().stream()
                        .map(one -> ruleSet.failures.isFailing(
                                        one.alert().rule(),
                                        AlertServices.of(one.alert()).toString())
                                ? one.with(one.alert(), "ruleFails")
                                : one)
                        .toList(),
                ruleSet.pending(),
                ruleSet.failures.all());
    }

    /** Stops an alert's repeats until it escalates. Empty if it is not firing. */
    public Optional<Incident> acknowledge(String id, String by) {
        return locked(() -> {
            Incident changed = incidents.byId.computeIfPresent(
                    id,
                    (same, incident) -> incident.acknowledged(by)
                            .withEvent(Incident.Event.of(parts.clock().millis(), "acknowledged", by)));
            unsaved = true;
            saveAndSend();
            return Optional.ofNullable(changed);
        });
    }

    /** Ends an alert without a recovery. It fires anew if it breaches again. Empty if it is not firing. */
    public Optional<Incident> close(String id, String by) {
        return locked(() -> {
            Optional<Incident> found = Optional.ofNullable(incidents.byId.get(id));
            found.ifPresent(incident -> {
                ruleSet.drop(incident);
                incidents.lapse(id, parts.clock().millis(), "It was closed by " + by + ".");
                notifyAt(parts.clock().millis());
                saveAndSend();
            });
            return found;
        });
    }

    private <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
