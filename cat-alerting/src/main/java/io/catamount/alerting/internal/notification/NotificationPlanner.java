package io.catamount.alerting.internal.notification;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.incident.AlertMessages;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides, for one moment, which senders hear of which alerts, and in what groups. For one thread. */
final class NotificationPlanner {
    private static final int MAX_ALERTS_IN_A_NOTIFICATION = 100;
    private static final long MINUTE = 60_000;

    /** Alerts that fire further apart than this are two incidents, even with one cause. */
    private static final long SAME_INCIDENT_MILLIS = 15 * MINUTE;

    /** Alerts with one cause recover a few minutes apart, and the last must not be notified as it is about to. */
    private static final long HOLD_MILLIS = 5 * MINUTE;

    private final Routing routing;
    private final List<Silence> silences;
    private final long clockMillis;
    private final long eventMillis;
    private final Map<Group, List<String>> groups = new LinkedHashMap<>();

    /** By sender and cause, the group of the first alert with that cause. */
    private final Map<List<String>, String> groupOfCause = new HashMap<>();

    /** By cause, the alerts that fire and were notified before this moment. */
    private final Map<String, List<Incident>> notified = new HashMap<>();

    private record Group(String sender, String key, Alert.Status status) {}

    NotificationPlanner(Routing routing, List<Silence> silences, long clockMillis, long eventMillis) {
        this.clockMillis = clockMillis;
        this.routing = routing;
        this.silences = silences;
        this.eventMillis = eventMillis;
    }

    /** Notes what it decides in the incidents, which are by id. */
    List<OutgoingNotification> plan(Map<String, Incident> incidents) {
        for (Incident incident : incidents.values()) {
            if (incident.cause() != null
                    && incident.alert().status() == Alert.Status.FIRING
                    && !incident.told().isEmpty()) {
                notified.computeIfAbsent(incident.cause().id(), absent -> new ArrayList<>())
                        .add(incident);
            }
        }
        incidents.replaceAll((id, incident) ->
                incident.alert().status() == Alert.Status.FIRING ? routeFiring(incident) : routeEnd(incident));
        List<OutgoingNotification> planned = new ArrayList<>();
        groups.forEach((group, ids) -> {
            for (int from = 0; from < ids.size(); from += MAX_ALERTS_IN_A_NOTIFICATION) {
                List<String> part = ids.subList(from, Math.min(ids.size(), from + MAX_ALERTS_IN_A_NOTIFICATION));
                List<Incident> gravestFirst = part.stream()
                        .map(id -> requireNonNull(incidents.get(id)))
                        .sorted(Comparator.comparing(
                                incident -> incident.alert().severity(), Comparator.reverseOrder()))
                        .toList();
                Notification notification = new Notification(
                        AlertIds.of(eventMillis, group, part),
                        eventMillis,
                        AlertMessages.title(
                                gravestFirst.stream().map(Incident::alert).toList()),
                        gravestFirst.stream().map(Incident::alertAsSent).toList());
                planned.add(new OutgoingNotification(group.sender(), notification));
                part.forEach(id -> incidents.computeIfPresent(
                        id,
                        (same, incident) -> incident.withEvent(new Incident.Event(
                                eventMillis, "sent", group.sender(), List.of(), notification.id()))));
            }
        });
        return planned;
    }

    private Incident routeFiring(Incident incident) {
        Alert alert = incident.alert();
        if (silences.stream().anyMatch(silence -> silence.matches(alert, clockMillis))) {
            return incident.withEventOnce(Incident.Event.of(eventMillis, "silenced", ""));
        }
        Incident routed = incident;
        for (AlertRoute route : routing.routesOf(alert)) {
            for (String sender : route.senders()) {
                if (routing.mayHear(sender, alert)
                        && isDue(routed, routed.told().get(sender), route)) {
                    routed = route.grouping() == AlertRoute.Grouping.NONE
                            ? send(routed, sender, alert.id())
                            : sendOrHold(routed, sender, keyOf(alert, route));
                }
            }
        }
        return routed.told().isEmpty()
                        && (routed.cause() == null || routed.cause().heldUntil().isEmpty())
                ? routed.withEventOnce(Incident.Event.of(eventMillis, "noReceiver", ""))
                : routed;
    }

    private static String keyOf(Alert alert, AlertRoute route) {
        return switch (route.grouping()) {
            case RULE -> ("rule " + alert.rule() + " " + AlertServices.of(alert).environment()).strip();
            case DOMAIN -> "domain " + AlertServices.of(alert);
            case ALL, NONE -> "all";
        };
    }

    /** Alerts with one cause share a notification, and one that fires later adds none unless it is graver. */
    private Incident sendOrHold(Incident incident, String sender, String key) {
        Incident.CauseLink cause = incident.cause();
        if (cause == null || incident.told().containsKey(sender)) {
            return send(incident, sender, key);
        }
        Alert alert = incident.alert();
        Optional<Incident> gravest = notified.getOrDefault(cause.id(), List.of()).stream()
                .filter(other -> other.told().containsKey(sender)
                        && Math.abs(alert.firedMillis() - other.alert().firedMillis()) <= SAME_INCIDENT_MILLIS)
                .max(Comparator.comparing(other -> other.alert().severity()));
        if (gravest.isPresent() && gravest.get().alert().severity().compareTo(alert.severity()) >= 0) {
            Map<String, Long> held = new TreeMap<>(cause.heldUntil());
            held.put(sender, eventMillis + HOLD_MILLIS);
            Incident joined = cause.heldUntil().isEmpty()
                    ? incident.withEvent(Incident.Event.of(
                            eventMillis,
                            "joined",
                            AlertMessages.title(List.of(gravest.get().alert()))))
                    : incident;
            return joined.withCause(new Incident.CauseLink(cause.id(), held));
        }
        return gravest.isEmpty() && eventMillis < cause.heldUntil().getOrDefault(sender, 0L)
                ? incident
                : send(incident, sender, groupOfCause.computeIfAbsent(List.of(sender, cause.id()), first -> key));
    }

    private Incident send(Incident incident, String sender, String key) {
        add(sender, key, incident.alert());
        return incident.notified(
                sender, new Incident.LastNotified(incident.alert().severity(), eventMillis, key));
    }

    private boolean isDue(Incident incident, Incident.@Nullable LastNotified told, AlertRoute route) {
        return told == null
                || incident.alert().severity().compareTo(told.severity()) > 0
                || (incident.acknowledgedBy() == null
                        && route.minutesToRepeat() > 0
                        && eventMillis - told.millis() >= route.minutesToRepeat() * MINUTE);
    }

    /** Whoever heard that it fired hears that it ended, whatever has been silenced or rerouted since. */
    private Incident routeEnd(Incident incident) {
        incident.told().forEach((sender, told) -> {
            if (routing.exists(sender)) {
                add(sender, told.group(), incident.alert());
            }
        });
        return incident;
    }

    private void add(String sender, String key, Alert alert) {
        groups.computeIfAbsent(new Group(sender, key, alert.status()), absent -> new ArrayList<>())
                .add(alert.id());
    }
}
