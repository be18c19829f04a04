package io.catamount.consumer.internal.access;

import io.catamount.common.message.ServiceKey;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All teams at one moment. */
public final class Teams {
    public static final Teams NONE = new Teams(List.of());

    private final Map<String, Team> byName = new TreeMap<>();
    private final Map<String, Visibility> visibilities = new HashMap<>();

    public Teams(Collection<Team> teams) {
        for (Team team : teams) {
            byName.put(team.name(), team);
            visibilities.put(team.name(), team.visibility());
        }
    }

    public List<Team> all() {
        return List.copyOf(byName.values());
    }

    public Optional<Team> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** A team that does not exist has no services. */
    public Visibility visibilityOf(String team) {
        return visibilities.getOrDefault(team, new Visibility(List.of()));
    }

    /** Of the teams that have the service, the one whose pattern says most of its name, and then one that names environments. */
    public Optional<Team> ownerOf(ServiceKey service) {
        return having(service)
                .max(Comparator.comparingInt((Team team) -> team.domains().stream()
                                .filter(pattern -> Visibility.of(List.of(pattern), List.of())
                                        .allows(service))
                                .mapToInt(pattern ->
                                        pattern.replace("*", "").length() * 2 + (pattern.contains("*") ? 0 : 1))
                                .max()
                                .orElse(0))
                        .thenComparing(team -> team.environments().isPresent()));
    }

    private Stream<Team> having(ServiceKey service) {
        return byName.values().stream().filter(team -> visibilityOf(team.name()).allows(service));
    }

    /** What a message about the service may quote, since any team that has it may be sent one. */
    public Visibility audienceOf(ServiceKey service) {
        List<Visibility> held = having(service)
                .map(team -> visibilityOf(team.name()))
                .filter(one -> !one.isAll())
                .distinct()
                .toList();
        return held.isEmpty()
                ? Visibility.ALL
                : held.size() == 1 ? held.get(0) : new Visibility(List.of(ServiceSelection.of(service)));
    }

    /** Whether the selection lies within the scope, and within no team whose patterns say more of it. */
    public boolean isLeftTo(Visibility scope, ServiceSelection selection) {
        return scope.covers(selection)
                && visibilities.values().stream()
                        .noneMatch(one -> !one.equals(scope)
                                && one.covers(selection)
                                && one.exactnessFor(selection) > scope.exactnessFor(selection));
    }
}
