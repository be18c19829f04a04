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
 * replaces what is no team's, and of the teams' only what it names.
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
        return new FileScope(
                team,
                team.map(request.teams()::visibilityOf).orElse(request.visibility()),
                isOwn && request.caller().role() == Role.ADMIN,
                request.teams());
    }

    OwnDefinitions own() {
        return new OwnDefinitions(visibility);
    }

    private boolean replaces(ServiceSelection selection) {
        return visibility.covers(selection) && !(visibility.isAll() && teams.anyCovers(selection));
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
                                        own().replaceRoutes(old.routes(), given, sharedSenders).stream(),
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

    boolean has(SenderConfig sender) {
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

    /** By domain, all its limits as they will be. */
    Map<String, List<LimitDefinition>> merge(
            Map<String, List<LimitDefinition>> old, Map<String, List<LimitDefinition>> given) {
        Map<String, List<LimitDefinition>> wanted = new TreeMap<>();
        old.forEach((domain, rules) -> {
            List<LimitDefinition> kept = rules.stream()
                    .filter(rule -> !replaces(new OwnLimits(visibility, domain).selectionOf(rule)))
                    .toList();
            if (!kept.equals(rules)) {
                wanted.put(domain, kept);
            }
        });
        given.forEach((domain, rules) -> wanted.put(
                domain, new OwnLimits(visibility, domain).replaceIn(old.getOrDefault(domain, List.of()), rules)));
        return wanted;
    }
}
