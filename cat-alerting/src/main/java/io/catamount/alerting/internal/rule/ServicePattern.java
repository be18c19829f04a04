package io.catamount.alerting.internal.rule;

import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.common.internal.input.PastedText;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.GlobList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The services that a rule, an SLO or a route is about. A label that it leaves out may have any value. Immutable. */
public final class ServicePattern {
    private final GlobList names;
    private final GlobList qualifiedNames;
    private final GlobList environments;
    private final GlobList namespaces;

    public ServicePattern(String names, Optional<String> environments, Optional<String> namespaces) {
        this.names = new GlobList(names);
        qualifiedNames = new GlobList(PastedText.items(names).stream()
                .filter(name -> name.contains("/"))
                .collect(Collectors.joining(", ")));
        this.environments = new GlobList(environments.orElse("*"));
        this.namespaces = new GlobList(namespaces.orElse("*"));
    }

    public boolean matches(ServiceKey service) {
        return (names.matches(service.name())
                        || qualifiedNames.matches(orNone(service.namespace()) + "/" + service.name()))
                && environments.matches(orNone(service.environment()))
                && namespaces.matches(orNone(service.namespace()));
    }

    private static String orNone(String label) {
        return label.isEmpty() ? ServiceKey.NONE : label;
    }

    /** Every service that matches. */
    public Stream<ServiceKey> among(ServiceDirectory services) {
        boolean plainNames = !names.hasWildcard() && names.names().stream().noneMatch(name -> name.contains("/"));
        return (plainNames
                        ? names.names().stream().flatMap(name -> services.named(name).stream())
                        : services.all().stream())
                .filter(this::matches);
    }

    /** For each name without a wildcard, the preferred service that matches, even if none has reported. */
    public List<ServiceKey> named(ServiceDirectory services) {
        return names.names().stream()
                .map(name -> (name.contains("/") ? services.all() : services.named(name))
                        .stream()
                                .filter(key -> key.isCalled(name) && matches(key))
                                .findFirst()
                                .orElseGet(() -> new ServiceKey(name, firstOf(environments), firstOf(namespaces))))
                .toList();
    }

    private static String firstOf(GlobList labels) {
        return labels.names().stream()
                .findFirst()
                .filter(label -> !label.equals(ServiceKey.NONE))
                .orElse("");
    }
}
