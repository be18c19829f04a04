package io.catamount.server.internal.dashboards;

import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.server.internal.web.ApiRequest;
import java.util.List;
import java.util.Optional;

/**
 * Which dashboards a caller sees and owns. A dashboard holds no numbers, but its titles and parameters tell of its services.
 *
 * @param teams those that the caller is in
 */
record DashboardRights(Visibility visibility, List<String> teams) {
    static DashboardRights of(ApiRequest request) {
        return new DashboardRights(
                request.visibility(),
                request.caller().restriction().teamNames().stream()
                        .filter(team -> request.teams().named(team).isPresent())
                        .toList());
    }

    boolean owns(Dashboard dashboard) {
        return visibility.isAll() || dashboard.team().filter(teams::contains).isPresent();
    }

    /**
     * One's own, and those of no team that name only what one has: their environment, and their services in it.
     *
     * @param own the caller's services that have reported
     */
    boolean sees(Dashboard dashboard, List<ServiceKey> own) {
        if (owns(dashboard) || dashboard.team().isPresent()) {
            return owns(dashboard);
        }
        Optional<String> environment = dashboard.environment();
        List<ServiceKey> there = own.stream()
                .filter(new ServiceSelector("", environment, Optional.empty())::describes)
                .toList();
        List<String> names = dashboard.namedServices().toList();
        return names.isEmpty()
                ? environment.isEmpty() || !there.isEmpty()
                : names.stream()
                        .allMatch(name ->
                                visibility.coversName(name) || there.stream().anyMatch(key -> key.isCalled(name)));
    }

    /** With the caller's only team, if it needs one. Throws a {@link ForbiddenException} if it would not be the caller's own. */
    Dashboard claim(Dashboard dashboard) {
        if (owns(dashboard)) {
            return dashboard;
        }
        if (dashboard.team().isEmpty() && teams.size() == 1) {
            return dashboard.withTeam(Optional.of(teams.get(0)));
        }
        throw new ForbiddenException(
                teams.isEmpty()
                        ? "Making a dashboard takes a member of a team, or an editor of all services."
                        : "Give the dashboard a team of yours: " + String.join(", ", teams) + ".");
    }
}
