package io.catamount.alerting.internal.notification;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.AlertIds;
import io.catamount.alerting.internal.incident.AlertMessages;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides, for one moment, which senders hear of which alerts, and in what groups. For one thread. */
final class NotificationPlanner {
    private static final int MAX_ALERTS_IN_A_NOTIFICATION = 100;
    private static final long MINUTE = 60_000;

    private final AlertDefinitions definitions;
    private final List<String> senders;
    private final List<Silence> silences;
    private final long clockMillis;
    private final long eventMillis;
    private final Map<Group, List<String>> groups = new LinkedHashMap<>();

    private record Group(String sender, String key, Alert.Status status) {}

    NotificationPlanner(
            AlertDefinitions definitions,
            List<String> senders,
            List<Silence> silences,
            long clockMillis,
            long eventMillis) {
        this.clockMillis = clockMillis;
        this.definitions = definitions;
        this.senders = senders;
        this.silences = silences;
        this.eventMillis = eventMillis;
    }

    /** Notes what it decides in the incidents, which are by id. */
    List<OutgoingNotification> plan(Map<String, Incident> incidents) {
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
        for (AlertRoute route : definitions.routesOf(alert, senders)) {
            for (String sender : route.senders()) {
                if (senders.contains(sender) && isDue(routed, routed.told().get(sender), route)) {
                    String key = switch (route.grouping()) {
                        case RULE ->
                            ("rule " + alert.rule() + " "
                                            + AlertServices.of(alert).environment())
                                    .strip();
                        case DOMAIN -> "domain " + AlertServices.of(alert);
                        case ALL -> "all";
                        case NONE -> alert.id();
                    };
                    add(sender, key, alert);
                    routed = routed.notified(sender, new Incident.LastNotified(alert.severity(), eventMillis, key));
                }
            }
        }
        return routed.told().isEmpty()
                ? routed.withEventOnce(Incident.Event.of(eventMillis, "noReceiver", ""))
                : routed;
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
            if (senders.contains(sender)) {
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
