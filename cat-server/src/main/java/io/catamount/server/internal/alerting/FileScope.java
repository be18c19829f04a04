package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.OwnDefinitions;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.internal.access.ServiceSelection;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.server.internal.dashboards.Dashboard;
import io.catamount.server.internal.flowcontrol.LimitDefinition;
import io.catamount.server.internal.flowcontrol.OwnLimits;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What one file of definitions replaces. A team's file, or that of a caller who is held to services, replaces their own. Any other
 * replaces what is no team's. Of what a more exact team has, each replaces only what it names. An export has what it would replace.
 */
record FileScope(Optional<String> team, Visibility visibility, boolean withSenders, Teams teams) {
    static FileScope of(ApiRequest request, Optional<String> named) {
        Restriction held = request.caller().restriction();
        boolean onlyTeams = held.domains().isEmpty() && !held.teamNames().isEmpty();
        if (named.isEmpty()
                && onlyTeams
                && held.teamNames().size() > 1
                && !request.visibility().isAll()) {
            throw new ProblemException(
                    400, "Say whose file it is, with team: one of " + String.join(", ", held.teamNames()) + ".");
        }
        Optional<String> team = named.or(() -> held.teamNames().stream()
                .filter(only -> onlyTeams && !request.visibility().isAll())
                .findFirst());
        boolean isOwn = held.equals(Restriction.NONE)
                || team.filter(held.teamNames()::contains).isPresent();
        if (team.isPresent() && !isOwn && !request.visibility().isAll()) {
            throw new ForbiddenException("You are not in the team \"" + team.get() + "\".");
        }
        if (team.isPresent() && request.teams().named(team.get()).isEmpty()) {
            throw new ProblemException(400, "There is no team \"" + team.get() + "\".");
        }
        if (team.filter(name -> request.teams().visibilityOf(name).isAll()).isPresent()) {
            throw new ProblemException(
                    400,
                    "The team \"" + team.get()
                            + "\" has every service, so its file is that of no team. Leave team out.");
        }
        return new FileScope(
                team,
                team.map(request.teams()::visibilityOf).orElse(request.visibility()),
                isOwn && request.caller().role() == Role.ADMIN,
                request.teams());
    }

    private OwnDefinitions own() {
        return new OwnDefinitions(visibility);
    }

    private boolean replaces(ServiceSelection selection) {
        return teams.isLeftTo(visibility, selection);
    }

    AlertDefinitions in(AlertDefinitions all) {
        return OwnDefinitions.where(all, this::replaces);
    }

    List<LimitDefinition> among(String domain, List<LimitDefinition> limits) {
        return limits.stream()
                .filter(limit -> replaces(new OwnLimits(visibility, domain).selectionOf(limit)))
                .toList();
    }

    /** A route has no name by which the next file could find it, so one of no team is marked where a team would own it. */
    private AlertRoute marked(AlertRoute route) {
        return visibility.isAll() && !replaces(OwnDefinitions.selectionOf(route)) ? route.asShared() : route;
    }

    /** The file's come first, so that an error has the place that it has in the file. */
    AlertDefinitions merge(
            AlertDefinitions old,
            Optional<List<AlertRule>> rules,
            Optional<List<Slo>> slos,
            Optional<List<AlertRoute>> routes,
            List<String> sharedSenders) {
        return new AlertDefinitions(
                rules.map(given -> merge(
                                "rules",
                                old.rules(),
                                given.stream().map(own()::claim).toList(),
                                UnaryOperator.identity()))
                        .orElse(old.rules()),
                slos.map(given -> merge(
                                "slos",
                                old.slos(),
                                given.stream().map(own()::claim).toList(),
                                Slo::asRule))
                        .orElse(old.slos()),
                routes.map(given -> Stream.concat(
                                        own()
                                                .replaceRoutes(
                                                        old.routes(),
                                                        given.stream()
                                                                .map(this::marked)
                                                                .toList(),
                                                        sharedSenders)
                                                .stream(),
                                        old.routes().stream()
                                                .filter(route -> own().owns(route)
                                                        && !replaces(OwnDefinitions.selectionOf(route))
                                                        && !given.contains(route)))
                                .toList())
                        .orElse(old.routes()));
    }

    private <T> List<T> merge(String section, List<T> old, List<T> given, Function<T, AlertRule> asRule) {
        List<String> names = given.stream().map(asRule).map(AlertRule::name).toList();
        List<T> all = new ArrayList<>(given);
        for (T item : old) {
            AlertRule rule = asRule.apply(item);
            int place = names.indexOf(rule.name());
            FieldChecks.require(
                    place < 0 || own().owns(rule),
                    section + "[" + place + "].name",
                    "somebody else has one of that name.");
            if (place < 0 && !replaces(OwnDefinitions.selectionOf(rule))) {
                all.add(item);
            }
        }
        return all;
    }

    private boolean has(SenderConfig sender) {
        return team.isEmpty() || team.equals(sender.team());
    }

    boolean mayRouteTo(SenderConfig sender) {
        return visibility.isAll() || sender.team().isEmpty() || team.equals(sender.team());
    }

    List<SenderConfig> claim(List<SenderConfig> given, List<SenderConfig> old) {
        List<SenderConfig> claimed = new ArrayList<>();
        for (SenderConfig sender : given) {
            String path = "senders[" + claimed.size() + "]";
            Optional<SenderConfig> earlier =
                    old.stream().filter(one -> one.name().equals(sender.name())).findFirst();
            SenderConfig own = new SenderConfig(
                    sender.name(),
                    sender.type(),
                    sender.settings(),
                    sender.team().or(() -> team).or(() -> earlier.flatMap(SenderConfig::team)));
            FieldChecks.require(
                    earlier.map(this::has).orElse(true), path + ".name", "somebody else has one of that name.");
            FieldChecks.require(
                    has(own)
                            && own.team()
                                    .map(name -> teams.named(name).isPresent())
                                    .orElse(true),
                    path + ".team",
                    "it must exist, and be the file's own.");
            claimed.add(own);
        }
        return claimed;
    }

    List<SenderConfig> merge(List<SenderConfig> old, List<SenderConfig> claimed) {
        return Stream.concat(
                        claimed.stream(),
                        old.stream()
                                .filter(sender -> !sender.team().equals(team)
                                        && claimed.stream()
                                                .noneMatch(one -> one.name().equals(sender.name()))))
                .toList();
    }

    /** The file of no team also has those of a team that has no file: one that is gone, or has every service. */
    boolean has(Dashboard dashboard) {
        return team.isPresent()
                ? team.equals(dashboard.team())
                : visibility.isAll() && teamWithAFile(dashboard).isEmpty();
    }

    private Optional<String> teamWithAFile(Dashboard dashboard) {
        return dashboard
                .team()
                .filter(name -> teams.named(name).isPresent()
                        && !teams.visibilityOf(name).isAll());
    }

    /** All dashboards as they will be. The file's come first, so that an error has the place that it has in the file. */
    List<Dashboard> mergeDashboards(List<Dashboard> old, List<Dashboard> given) {
        Map<String, Dashboard> others = new TreeMap<>();
        old.forEach(dashboard -> others.put(dashboard.name(), dashboard));
        List<Dashboard> all = new ArrayList<>();
        for (Dashboard dashboard : given) {
            String path = "dashboards[" + all.size() + "]";
            Optional<Dashboard> earlier = Optional.ofNullable(others.remove(dashboard.name()));
            Dashboard own =
                    dashboard.withTeam(dashboard.team().or(() -> team).or(() -> earlier.flatMap(this::teamWithAFile)));
            FieldChecks.require(
                    visibility.isAll() || earlier.map(this::has).orElse(true),
                    path + ".name",
                    "somebody else has one of that name.");
            FieldChecks.require(
                    visibility.isAll() || has(own),
                    path + ".team",
                    team.isPresent()
                            ? "it must be the file's own."
                            : "only a team's file, or that of an editor of all services, has dashboards.");
            all.add(own);
        }
        others.values().stream().filter(dashboard -> !has(dashboard)).forEach(all::add);
        return all;
    }

    /** By domain, all its limits as they will be. */
    Map<String, List<LimitDefinition>> merge(
            Map<String, List<LimitDefinition>> old, Map<String, List<LimitDefinition>> given) {
        Map<String, List<LimitDefinition>> wanted = new TreeMap<>();
        Stream.concat(old.keySet().stream(), given.keySet().stream()).distinct().forEach(domain -> {
            OwnLimits own = new OwnLimits(visibility, domain);
            List<LimitDefinition> before = old.getOrDefault(domain, List.of());
            List<LimitDefinition> named = given.getOrDefault(domain, List.of());
            List<LimitDefinition> kept = new ArrayList<>(before);
            kept.removeAll(among(domain, before));
            kept.removeAll(own.among(before).stream()
                    .filter(limit -> named.stream().anyMatch(one -> one.name().equals(limit.name())))
                    .toList());
            if (given.containsKey(domain) || !kept.equals(before)) {
                wanted.put(
                        domain,
                        Stream.concat(own.replaceIn(List.of(), named).stream(), kept.stream())
                                .toList());
            }
        });
        return wanted;
    }
}
