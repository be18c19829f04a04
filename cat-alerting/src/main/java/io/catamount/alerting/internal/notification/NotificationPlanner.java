package io.catamount.alerting.internal.notification;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.incident.AlertIds;
import io.catamount.alerting.internal.incident.AlertMessages;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides, for one moment, which senders hear of which alerts, and in what groups. For one thread. */
public final class NotificationPlanner {
    private static final int MAX_ALERTS_IN_A_NOTIFICATION = 100;
    private static final long MINUTE = 60_000;

    private final List<AlertRoute> routes;
    private final List<String> senders;
    private final List<Silence> silences;
    private final long clockMillis;
    private final long nowMillis;
    private final Map<Group, List<String>> groups = new LinkedHashMap<>();

    /** A notification, and whom it is for. */
    public record Letter(String sender, Notification notification) {}

    private record Group(String sender, String key, Alert.Status status) {}

    public NotificationPlanner(
            List<AlertRoute> routes, List<String> senders, List<Silence> silences, long clockMillis, long nowMillis) {
        this.clockMillis = clockMillis;
        this.routes = routes;
        this.senders = senders;
        this.silences = silences;
        this.nowMillis = nowMillis;
    }

    /** Notes in the incidents, which are by id, what it decides. */
    public List<Letter> write(Map<String, Incident> incidents) {
        incidents.replaceAll((id, incident) ->
                incident.alert().status() == Alert.Status.FIRING ? routeFiring(incident) : routeEnd(incident));
        List<Letter> letters = new ArrayList<>();
        groups.forEach((group, ids) -> {
            for (int from = 0; from < ids.size(); from += MAX_ALERTS_IN_A_NOTIFICATION) {
                List<String> part = ids.subList(from, Math.min(ids.size(), from + MAX_ALERTS_IN_A_NOTIFICATION));
                List<Alert> alerts = part.stream()
                        .map(id -> requireNonNull(incidents.get(id)).alert())
                        .sorted(Comparator.comparing(Alert::severity).reversed())
                        .toList();
                Notification notification = new Notification(
                        AlertIds.of(nowMillis, group, part), nowMillis, AlertMessages.title(alerts), alerts);
                letters.add(new Letter(group.sender(), notification));
                part.forEach(id -> incidents.computeIfPresent(
                        id,
                        (same, incident) -> incident.noting(
                                new Incident.Event(nowMillis, "sent", group.sender(), List.of(), notification.id()))));
            }
        });
        return letters;
    }

    private Incident routeFiring(Incident incident) {
        Alert alert = incident.alert();
        if (silences.stream().anyMatch(silence -> silence.covers(alert, clockMillis))) {
            return incident.notingOnce(Incident.Event.of(nowMillis, "silenced", ""));
        }
        Incident routed = incident;
        for (AlertRoute route : RouteMatcher.routesOf(alert, routes, senders)) {
            for (String sender : route.senders()) {
                if (senders.contains(sender) && isDue(routed, routed.told().get(sender), route)) {
                    String key = switch (route.grouping()) {
                        case RULE -> "rule " + alert.rule();
                        case DOMAIN -> "domain " + alert.domain();
                        case ALL -> "all";
                        case NONE -> alert.id();
                    };
                    add(sender, key, alert);
                    routed = routed.toldTo(sender, new Incident.Told(alert.severity(), nowMillis, key));
                }
            }
        }
        return routed.told().isEmpty() ? routed.notingOnce(Incident.Event.of(nowMillis, "noReceiver", "")) : routed;
    }

    private boolean isDue(Incident incident, Incident.@Nullable Told told, AlertRoute route) {
        return told == null
                || incident.alert().severity().compareTo(told.severity()) > 0
                || (incident.acknowledgedBy() == null
                        && route.minutesToRepeat() > 0
                        && nowMillis - told.millis() >= route.minutesToRepeat() * MINUTE);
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
