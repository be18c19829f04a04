package io.catamount.alerting.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.evaluation.AlertState;
import io.catamount.alerting.internal.evaluation.MetricSource;
import io.catamount.alerting.internal.evaluation.ReportMetricSource;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.ServerMetricSource;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.alerting.internal.incident.AlertExplainer;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.incident.IncidentArchive;
import io.catamount.alerting.internal.incident.IncidentTracker;
import io.catamount.alerting.internal.notification.NotificationPlanner;
import io.catamount.alerting.internal.notification.NotificationQueue;
import io.catamount.alerting.internal.notification.RouteMatcher;
import io.catamount.alerting.internal.notification.SilenceRepository;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Evaluates every rule at the end of every minute, and has the right senders told. Safe for any thread.
 *
 * <p>The next minute to judge, what is pending and firing, and the notifications that follow are stored as one
 * document before any sender is offered anything. So a restart skips no minute, fires nothing again, and at worst offers
 * a notification that the sender already has.
 */
public final class AlertEngine {
    /** How long after a minute's end, or the server's start, clients' trees have had to arrive and be counted. */
    public static final long DELAY_MILLIS = 15_000;

    private static final Logger LOG = LoggerFactory.getLogger(AlertEngine.class);
    private static final long MINUTE = 60_000;
    private static final int MAX_MINUTES_CAUGHT_UP = 24 * 60;
    private static final int MAX_MINUTES_AWAITING_LAG = 5;
    private static final int MAX_MINUTES_AHEAD = 5;
    private static final int MAX_FIRING = 10_000;
    private static final long LONGEST_TICK_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final String KEY = "all";

    private final Parts parts;
    private final DocumentCollection<State> stored;
    private final IncidentTracker incidents;
    private final RuleFailures arrears = new RuleFailures();
    private final ServerMetricSource serverFigures = new ServerMetricSource();
    private final Map<String, RuleEvaluator> watches = new LinkedHashMap<>();
    private final List<NotificationPlanner.Letter> unsent = new ArrayList<>();
    private final List<Incident> ended = new ArrayList<>();
    private final LogThrottle logThrottle;
    private final long startedNanos;

    /** Fair, so that a reader gets in between two minutes of catching up. */
    private final Lock lock = new ReentrantLock(true);

    private @Nullable AlertDefinitions adopted;
    private long nextMinute;

    /** The next minute as it was when the clock last went back, for when the clock turns out to have been right. */
    private @Nullable Long minuteBeforeStepBack;

    private long judgingNanos;
    private long sampledMinute;
    private boolean unsaved = true;

    /** What it works with. The figures are the server's own, and are asked for once a minute. */
    public record Parts(
            Reports reports,
            RuleRepository rulebook,
            SilenceRepository silences,
            IncidentArchive archive,
            NotificationQueue outbox,
            AlertExplainer explainer,
            Supplier<Map<String, Double>> figures,
            Clock clock) {}

    /** An alert that breaches, but has not done so for long enough. */
    public record Pending(String rule, AlertState track, Map<String, String> labels) {}

    /** A rule that could not be judged in one domain, from this minute on. */
    public record Unjudged(String rule, String domain, long sinceMinute, String why) {}

    /** How things stand, with every minute before one time judged, and how long the last of them took. */
    public record View(
            long judgedUntilMillis,
            long judgingMillis,
            List<Incident> firing,
            List<Pending> pending,
            List<Unjudged> unjudged) {}

    private record State(
            long nextMinute,
            @Nullable Long minuteBeforeStepBack,
            List<Watched> watched,
            List<Incident> incidents,
            List<NotificationPlanner.Letter> unsent) {}

    private record Watched(AlertRule rule, List<AlertState> tracks) {}

    /** On a first start it begins with the minute that holds {@code firstMillis}. */
    public AlertEngine(Store store, Parts parts, long firstMillis) {
        this.parts = parts;
        stored = new DocumentCollection<>(store, "alert-state", State.class);
        incidents = new IncidentTracker(parts.explainer());
        logThrottle = new LogThrottle(parts.clock());
        startedNanos = parts.clock().nanos();
        sampledMinute = parts.clock().millis() / MINUTE - 1;
        nextMinute = firstMillis / MINUTE;
        for (State state : stored.all()) {
            nextMinute = state.nextMinute();
            minuteBeforeStepBack = state.minuteBeforeStepBack();
            state.watched().forEach(one -> watches.put(one.rule().name(), new RuleEvaluator(one.rule(), one.tracks())));
            state.incidents()
                    .forEach(incident -> incidents.byId.put(incident.alert().id(), incident));
            unsent.addAll(state.unsent());
        }
        incidents.follow(Map.of());
    }

    /** Call it a few times a second, from one thread. */
    public void tick() {
        long nowMillis = parts.clock().millis();
        long horizon = (nowMillis - DELAY_MILLIS) / MINUTE;
        locked(() -> followClockBack(horizon));
        if (horizon - 1 > sampledMinute) {
            sampledMinute = horizon - 1;
            Map<String, Double> figures = new HashMap<>(parts.figures().get());
            figures.put("failingRules", (double) locked(arrears::all).size());
            serverFigures.record(sampledMinute, figures);
        }
        locked(() -> adoptRules(Map.of()) && saveAndSend());
        long start = parts.clock().nanos();
        MetricSource feed = new ReportMetricSource(parts.reports(), serverFigures, true);
        boolean isBehind = true;
        while (TimeUnit.NANOSECONDS.toMillis(start - startedNanos) >= DELAY_MILLIS
                && parts.clock().nanos() - start < LONGEST_TICK_NANOS
                && isBehind) {
            // In one go, or a reader would find an alert that has just ended neither firing nor in the archive.
            isBehind = locked(() -> judgeNextMinute(feed, horizon) && saveAndSend());
        }
        locked(this::saveAndSend);
    }

    /** Otherwise a clock that was a year ahead for a moment would silence every rule for a year. */
    private boolean followClockBack(long horizon) {
        boolean wentBack = nextMinute > horizon + MAX_MINUTES_AHEAD;
        if (wentBack) {
            LOG.warn("The clock has gone back by {} minutes, and alerts are judged from there", nextMinute - horizon);
            minuteBeforeStepBack = nextMinute;
            nextMinute = horizon;
            sampledMinute = horizon - 1;
            long nowMillis = parts.clock().millis();
            watches.replaceAll((name, watch) -> watch.rewoundTo(horizon));
            incidents.byId.replaceAll((id, incident) -> incident.toldNoLaterThan(nowMillis));
            lapseUntracked("The server's clock went back to before it fired.");
            unsaved = true;
        } else if (minuteBeforeStepBack != null && horizon >= minuteBeforeStepBack) {
            // Minutes judged twice would fire under ids that senders know already, and so tell nobody.
            nextMinute = Math.max(nextMinute, minuteBeforeStepBack);
            minuteBeforeStepBack = null;
            unsaved = true;
        }
        return wentBack;
    }

    /**
     * Stores the definitions, and has the silences and open alerts of renamed rules follow them. Throws a
     * {@code BadDefinitionException} and changes nothing if any is wrong.
     *
     * @param renamed from old names to new ones
     */
    public void redefine(AlertDefinitions definitions, Map<String, String> renamed) {
        if (renamed.isEmpty()) {
            parts.rulebook().save(definitions);
            return;
        }
        // Under the lock, or a tick would take a rename for a removal.
        locked(() -> {
            // An edit just before may have freed the new name.
            if (!definitions.equals(parts.rulebook().current())) {
                adoptRules(Map.of());
            }
            parts.rulebook().save(definitions);
            try {
                parts.silences().follow(renamed);
            } finally {
                adoptRules(renamed);
            }
            return saveAndSend();
        });
    }

    private boolean adoptRules(Map<String, String> renamed) {
        AlertDefinitions definitions = parts.rulebook().current();
        if (definitions.equals(adopted)) {
            return false;
        }
        Map<String, RuleEvaluator> old = new HashMap<>();
        watches.forEach((name, watch) -> old.put(renamed.getOrDefault(name, name), watch));
        watches.clear();
        for (AlertRule rule : definitions.inForce()) {
            RuleEvaluator before = old.get(rule.name());
            watches.put(rule.name(), before == null ? new RuleEvaluator(rule, List.of()) : before.editedTo(rule));
        }
        incidents.follow(renamed);
        arrears.keepOnly(owed ->
                watches.containsKey(owed.rule()) && watches.get(owed.rule()).equals(old.get(owed.rule())));
        adopted = definitions;
        unsaved = true;
        lapseUntracked("Its rule was removed, switched off, or changed to test something else.");
        return true;
    }

    /** Ends the incidents that no rule has a firing track for. */
    private void lapseUntracked(String why) {
        long nowMillis = parts.clock().millis();
        Set<String> kept = watches.values().stream()
                .flatMap(watch -> watch.tracks().stream()
                        .filter(AlertState::fires)
                        .map(track -> incidents.idOf(watch.rule.name(), track)))
                .collect(Collectors.toSet());
        List<String> orphans = incidents.byId.keySet().stream()
                .filter(id -> !kept.contains(id))
                .toList();
        orphans.forEach(id -> incidents.lapse(id, nowMillis, why));
        if (!orphans.isEmpty()) {
            notifyAt(nowMillis);
        }
    }

    private boolean judgeNextMinute(MetricSource feed, long horizon) {
        if (nextMinute >= horizon || (horizon - nextMinute < MAX_MINUTES_AWAITING_LAG && isCountingBehind())) {
            return false;
        }
        long minute = Math.max(nextMinute, horizon - MAX_MINUTES_CAUGHT_UP);
        long endMillis = (minute + 1) * MINUTE;
        long start = parts.clock().nanos();
        parts.explainer().startRound();
        // Domain by domain, so that the rules of each share what is read of it.
        Map<String, List<RuleEvaluator>> byDomain = new TreeMap<>();
        watches.values()
                .forEach(watch -> watch.domainsIn(feed)
                        .forEach(domain -> byDomain.computeIfAbsent(domain, absent -> new ArrayList<>())
                                .add(watch)));
        byDomain.forEach((domain, ofDomain) -> ofDomain.forEach(watch -> judge(watch, feed, domain, minute, horizon)));
        arrears.keepOnly(owed -> byDomain.containsKey(owed.domain()));
        nextMinute = minute + 1;
        notifyAt(endMillis);
        judgingNanos = parts.clock().nanos() - start;
        return true;
    }

    private boolean isCountingBehind() {
        return Stream.of(RuleSource.values())
                .filter(source -> source != RuleSource.SERVER)
                .flatMap(source -> parts
                        .reports()
                        .query(
                                source.report,
                                new ReportQuery(
                                        ReportLimits.OVERFLOW,
                                        nextMinute * MINUTE,
                                        (nextMinute + 1) * MINUTE,
                                        Map.of()))
                        .caveats()
                        .stream())
                .anyMatch(caveat -> caveat.reason() == Caveat.Reason.LAGGING
                        || caveat.reason() == Caveat.Reason.UNREACHABLE
                        || caveat.reason() == Caveat.Reason.STORE_DOWN);
    }

    /** A rule that cannot be judged stays as it is, and holds up no other. */
    private void judge(RuleEvaluator watch, MetricSource feed, String domain, long minute, long horizon) {
        RuntimeException failure = arrears.judge(watch.rule.name(), domain, minute, due -> {
            for (StateTransition step : watch.step(feed, domain, due, horizon, (key, judgement) -> {})) {
                if (step.kind() == StateTransition.Kind.FIRED && incidents.byId.size() >= MAX_FIRING) {
                    watch.drop(domain, step.track().key());
                } else {
                    incidents.apply(watch, step, (due + 1) * MINUTE);
                }
            }
        });
        if (failure != null && logThrottle.allows()) {
            LOG.error("The rule {} could not be judged", watch.rule.name(), failure);
        }
    }

    private void notifyAt(long millis) {
        // Silences go by the clock, but a notification's id by its minute, which a replay has too.
        NotificationPlanner notifier = new NotificationPlanner(
                parts.rulebook().current().routes(),
                parts.outbox().senders(),
                parts.silences().all(),
                parts.clock().millis(),
                millis);
        notifier.write(incidents.byId).forEach(letter -> unsent.add(underFirstNames(letter)));
        for (Incident incident : List.copyOf(incidents.byId.values())) {
            if (incident.alert().status() != Alert.Status.FIRING) {
                ended.add(incident);
                incidents.byId.remove(incident.alert().id());
            }
        }
        unsaved = true;
    }

    private NotificationPlanner.Letter underFirstNames(NotificationPlanner.Letter letter) {
        Notification written = letter.notification();
        List<Alert> alerts = written.alerts().stream()
                .map(alert -> requireNonNull(incidents.byId.get(alert.id())).alertAsSent())
                .toList();
        return new NotificationPlanner.Letter(
                letter.sender(), new Notification(written.id(), written.createdMillis(), written.title(), alerts));
    }

    private boolean saveAndSend() {
        if (!unsaved && unsent.isEmpty()) {
            return false;
        }
        ended.forEach(parts.archive()::add);
        ended.clear();
        save();
        if (!unsent.isEmpty()) {
            unsent.forEach(letter -> parts.outbox().offer(letter.notification(), letter.sender()));
            unsent.clear();
            save();
        }
        for (String sender : parts.outbox().senders()) {
            parts.outbox()
                    .stillFiring(
                            sender,
                            incidents.byId.values().stream()
                                    .filter(incident -> incident.told().containsKey(sender))
                                    .map(Incident::alertAsSent)
                                    .toList());
        }
        return true;
    }

    private void save() {
        List<Watched> watched = watches.values().stream()
                .map(watch -> new Watched(watch.rule, watch.tracks()))
                .filter(one -> !one.tracks().isEmpty())
                .toList();
        stored.put(
                KEY,
                new State(nextMinute, minuteBeforeStepBack, watched, List.copyOf(incidents.byId.values()), unsent));
        unsaved = false;
    }

    public View view() {
        return locked(() -> new View(
                nextMinute * MINUTE,
                TimeUnit.NANOSECONDS.toMillis(judgingNanos),
                incidents.byId.values().stream()
                        .map(one -> arrears.owes(one.alert().rule(), one.alert().domain())
                                ? one.with(one.alert(), "ruleFails")
                                : one)
                        .toList(),
                watches.values().stream()
                        .flatMap(watch -> watch.tracks().stream()
                                .filter(track -> !track.fires())
                                .map(track -> new Pending(
                                        watch.rule.name(), track, watch.selection.valuesUnder(track.key()))))
                        .toList(),
                arrears.all()));
    }

    /** Whether nobody has heard of it because no route takes it, or there is no sender. */
    public boolean isUnrouted(Incident incident) {
        if (incident.alert().status() != Alert.Status.FIRING) {
            return incident.told().isEmpty()
                    && incident.events().stream().anyMatch(event -> event.kind().equals("noReceiver"));
        }
        List<String> senders = parts.outbox().senders();
        return Collections.disjoint(incident.told().keySet(), senders)
                && RouteMatcher.sendersOf(
                                incident.alert(), parts.rulebook().current().routes(), senders)
                        .isEmpty();
    }

    /** Stops its repeats, until it gets worse. Empty if it is not firing. */
    public Optional<Incident> acknowledge(String id, String by) {
        return locked(() -> {
            Incident changed = incidents.byId.computeIfPresent(
                    id,
                    (same, incident) -> incident.acknowledged(by)
                            .noting(Incident.Event.of(parts.clock().millis(), "acknowledged", by)));
            unsaved = true;
            saveAndSend();
            return Optional.ofNullable(changed);
        });
    }

    /** Ends it without a recovery. It fires anew if it breaches again. Empty if it is not firing. */
    public Optional<Incident> close(String id, String by) {
        return locked(() -> {
            Optional<Incident> found = Optional.ofNullable(incidents.byId.get(id));
            found.ifPresent(incident -> {
                requireNonNull(watches.get(incident.alert().rule()))
                        .drop(incident.alert().domain(), incident.key());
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
