package io.catamount.alerting.internal.notification;

import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.server.alert.Alert;
import java.util.List;

/** Which routes an alert takes. */
public final class RouteMatcher {
    private RouteMatcher() {}

    /**
     * With no routes, every sender hears of every alert. So it does of the server's own trouble that no route takes,
     * since routes by service leave that out, and it means that other alerts may not come.
     */
    static List<AlertRoute> routesOf(Alert alert, List<AlertRoute> routes, List<String> senders) {
        List<AlertRoute> taking = routes.stream()
                .filter(route -> route.takes(alert.rule(), alert.domain(), alert.severity()))
                .toList();
        return taking.isEmpty() && (routes.isEmpty() || alert.domain().isEmpty())
                ? List.of(AlertRoute.toAll(senders))
                : taking;
    }

    /** Those of the senders that are to hear of it. */
    public static List<String> sendersOf(Alert alert, List<AlertRoute> routes, List<String> senders) {
        return routesOf(alert, routes, senders).stream()
                .flatMap(route -> route.senders().stream())
                .filter(senders::contains)
                .distinct()
                .toList();
    }
}
