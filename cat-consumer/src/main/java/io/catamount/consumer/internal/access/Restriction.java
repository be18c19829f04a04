package io.catamount.consumer.internal.access;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a user or a token is held to. With none of the three it is held to nothing. It is stored. */
public record Restriction(
        @CommaSeparated @Doc("It has these teams' services.")
        Optional<List<String>> teams,

        @CommaSeparated @Doc("And those that match these patterns of names, or of namespace/name.")
        Optional<List<String>> domains,

        @CommaSeparated @Doc("Narrows domains, or else all services.")
        Optional<List<String>> environments) {
    public static final Restriction NONE = new Restriction(Optional.empty(), Optional.empty(), Optional.empty());

    public List<String> teamNames() {
        return teams.orElse(List.of());
    }

    public Visibility among(Teams all) {
        if (equals(NONE)) {
            return Visibility.ALL;
        }
        Visibility direct = Visibility.of(
                domains.orElse(teams.isPresent() ? List.of() : List.of(ServiceSelection.ANY)),
                environments.orElse(List.of()));
        return new Visibility(
                Stream.concat(Stream.of(direct), teamNames().stream().map(all::visibilityOf))
                        .flatMap(one -> one.grants().stream())
                        .toList());
    }
}
