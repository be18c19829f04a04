package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.server.alert.Alert;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Which senders an alert goes to. A team's sender hears only of that team's services. Immutable. */
record Routing(List<AlertRoute> routes, List<SenderConfig> senders, Teams teams) {
    /**
     * With no routes, every shared sender gets every alert. So it does an alert about the server itself that no route matches: routes
     * by service leave those out, and they mean that other alerts may not come. Likewise the senders of an alert's owner get it while
     * no route for its service names any of them.
     */
    List<AlertRoute> routesOf(Alert alert) {
        List<AlertRoute> matching = new ArrayList<>(routes.stream()
                .filter(route -> route.matches(alert.rule(), AlertServices.of(alert), alert.severity()))
                .toList());
        if (matching.isEmpty() && (routes.isEmpty() || alert.domain().isEmpty())) {
            matching.add(AlertRoute.toAll(namesOf(Optional.empty())));
        }
        List<String> owners = teams.ownerOf(AlertServices.of(alert))
                .map(team -> namesOf(Optional.of(team.name())))
                .orElse(List.of());
        if (routes.stream()
                .allMatch(route ->
                        Collections.disjoint(route.senders(), owners) || !route.isAbout(AlertServices.of(alert)))) {
            matching.add(AlertRoute.toAll(owners));
        }
        return matching;
    }

    private List<String> namesOf(Optional<String> team) {
        return senders.stream()
                .filter(sender -> sender.team().equals(team))
                .map(SenderConfig::name)
                .toList();
    }

    boolean exists(String sender) {
        return senders.stream().anyMatch(one -> one.name().equals(sender));
    }

    boolean mayHear(String sender, Alert alert) {
        return senders.stream()
                .anyMatch(one -> one.name().equals(sender)
                        && one.team()
                                .map(team -> teams.visibilityOf(team).allows(AlertServices.of(alert)))
                                .orElse(true));
    }

    List<String> sendersOf(Alert alert) {
        return routesOf(alert).stream()
                .flatMap(route -> route.senders().stream())
                .filter(sender -> mayHear(sender, alert))
                .distinct()
                .toList();
    }
}
