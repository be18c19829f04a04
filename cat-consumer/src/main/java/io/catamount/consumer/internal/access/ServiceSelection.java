package io.catamount.consumer.internal.access;

import io.catamount.common.internal.input.PastedText;
import io.catamount.common.message.ServiceKey;
import java.util.Optional;
import java.util.stream.Stream;

/** The services that a grant or a definition is about, as three {@link GlobList}s. */
public record ServiceSelection(String names, String environments, String namespaces) {
    static final String ANY = "*";

    public static ServiceSelection of(
            Optional<String> names, Optional<String> environments, Optional<String> namespaces) {
        return new ServiceSelection(names.orElse(ANY), environments.orElse(ANY), namespaces.orElse(ANY));
    }

    public static ServiceSelection of(ServiceKey service) {
        return new ServiceSelection(
                literal(service.name()), labelOf(service.environment()), labelOf(service.namespace()));
    }

    /** The pattern that only this text matches. */
    public static String literal(String text) {
        return text.replaceAll("[*,，、;；]", "\\\\$0");
    }

    private static String labelOf(String label) {
        return label.isEmpty() ? ServiceKey.NONE : literal(label);
    }

    /** Empty for any. */
    public Optional<String> environment() {
        return Optional.of(environments).filter(given -> !given.equals(ANY));
    }

    public Optional<String> namespace() {
        return Optional.of(namespaces).filter(given -> !given.equals(ANY));
    }

    Stream<ServiceSelection> byName() {
        return PastedText.items(names).stream().map(name -> new ServiceSelection(name, environments, namespaces));
    }

    /** Each name as {@code namespace/name}, unless it has a namespace or may have any. */
    Stream<String> qualifiedNames() {
        return PastedText.items(names).stream()
                .flatMap(name -> name.contains("/") || namespace().isEmpty()
                        ? Stream.of(name)
                        : PastedText.items(namespaces).stream().map(namespace -> namespace + "/" + name));
    }

    /** Longer patterns come first, then a name with no star, and then one that is held to environments. */
    int exactness() {
        return (namespace().map(given -> given + "/").orElse("") + names)
                                .replace(ANY, "")
                                .length()
                        * 4
                + (names.contains(ANY) ? 0 : 2)
                + (environment().isPresent() ? 1 : 0);
    }

    /** What this leaves open is taken from the other. */
    ServiceSelection filledFrom(ServiceSelection other) {
        return new ServiceSelection(
                names.equals(ANY) ? other.names : names,
                environment().orElse(other.environments),
                namespace().orElse(other.namespaces));
    }
}
