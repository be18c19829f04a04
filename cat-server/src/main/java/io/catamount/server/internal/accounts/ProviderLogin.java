package io.catamount.server.internal.accounts;

import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.internal.access.Team;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Role;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives somebody whom a provider vouches for the role and the teams of their groups, and a session. */
record ProviderLogin(AccountService accounts, Map<String, String> rolesByGroup, Duration life) {
    /** The least first. */
    private static final List<String> ROLES = List.of("viewer", "editor", "team-admin", "admin");

    /** Returns the session's secret, or throws a 403 whose reason the console explains. */
    String signIn(ProviderIdentity who, String address) {
        String name = who.name().replaceAll("[^\\p{L}\\p{M}\\p{N}._@+-]", "_").replaceFirst("^[^\\p{L}\\p{N}]+", "");
        name = UserRepository.isName(name)
                ? name
                : "user-" + RandomSecrets.digest(who.subject()).substring(0, 12);
        Set<String> groups = who.groups().stream().map(ProviderLogin::plain).collect(Collectors.toSet());
        Optional<String> role = rolesByGroup.entrySet().stream()
                .filter(one -> one.getKey().equals("*") || groups.contains(plain(one.getKey())))
                .map(Map.Entry::getValue)
                .max(Comparator.comparingInt(ROLES::indexOf));
        if (role.isEmpty()) {
            // Their sessions of before must not outlast this news.
            accounts.users()
                    .find(name)
                    .filter(user -> user.subject().equals(Optional.of(who.subject())))
                    .ifPresent(user -> accounts.users().remove(user.name()));
            throw refuse(name, address, "noRole", "None of your groups has a role here.", "groups: " + who.groups());
        }
        Role granted = role.get().endsWith("admin")
                ? Role.ADMIN
                : Role.valueOf(role.get().toUpperCase(Locale.ROOT));
        Restriction restriction = restrictionOf(role.get(), groups);
        Optional<String> secret = accounts.users().openSession(name, who.subject(), granted, restriction, life);
        if (secret.isEmpty()) {
            throw refuse(name, address, "taken", "A local user has your name.", "");
        }
        accounts.audit()
                .record(
                        AuditLog.Trail.OWN_ACCOUNT,
                        name,
                        address,
                        "session.start",
                        "",
                        Restrictions.describe(granted, restriction));
        return secret.get();
    }

    /** Until there is a team, people see all services, as local users do by default. */
    private Restriction restrictionOf(String role, Set<String> groups) {
        List<Team> teams = accounts.teams().current().all();
        if (role.equals("admin") || (!role.equals("team-admin") && teams.isEmpty())) {
            return Restriction.NONE;
        }
        return new Restriction(
                Optional.of(teams.stream()
                        .filter(team -> team.groups().orElse(List.of()).stream()
                                .map(ProviderLogin::plain)
                                .anyMatch(group -> group.equals("*") || groups.contains(group)))
                        .map(Team::name)
                        .toList()),
                Optional.empty(),
                Optional.empty());
    }

    /** Keycloak gives a group as a path. */
    private static String plain(String group) {
        return group.toLowerCase(Locale.ROOT).replaceFirst("^/", "");
    }

    ProblemException refuse(String name, String address, String reason, String sentence, String detail) {
        accounts.audit().record(AuditLog.Trail.FAILURES, name, address, "session.refused", reason, detail);
        return new ProblemException(403, reason, sentence);
    }
}
