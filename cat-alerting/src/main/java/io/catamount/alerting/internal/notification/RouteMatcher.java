package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.server.alert.Alert;
import java.util.List;

/** Finds the routes that match an alert. */
final class RouteMatcher {
    private RouteMatcher() {}

    /**
     * With no routes, every sender gets every alert. So it does an alert about the server itself that no route matches:
     * routes by service leave those out, and they mean that other alerts may not come.
     */
    static List<AlertRoute> routesOf(Alert alert, List<AlertRoute> routes, List<String> senders) {
        List<AlertRoute> taking = routes.stream()
                .filter(route -> route.matches(alert.rule(), alert.domain(), alert.severity()))
                .toList();
        return taking.isEmpty() && (routes.isEmpty() || alert.domain().isEmpty())
                ? List.of(AlertRoute.toAll(senders))
                : taking;
    }

    /** The senders, among these, that the alert is routed to. */
    static List<String> sendersOf(Alert alert, List<AlertRoute> routes, List<String> senders) {
        return routesOf(alert, routes, senders).stream()
                .flatMap(route -> route.senders().stream())
                .filter(senders::contains)
                .distinct()
                .toList();
    }
}
