package io.catamount.server.internal.jaeger;

import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import java.util.List;
import java.util.Optional;

/**
 * Gives each service one name, as Jaeger knows no environments. Those of the caller's default environment have their plain names,
 * and the others their whole keys, such as {@code shop@{staging}}. For one request.
 */
final class JaegerNames {
    final ServiceDirectory services;

    /** The caller's, the default one first. */
    final List<String> environments;

    JaegerNames(ServiceDirectory services) {
        this.services = services;
        environments = services.environmentsOf(services.all());
    }

    String nameOf(ServiceKey key) {
        String usual = environments.isEmpty() ? "" : environments.get(0);
        if (key.environment().equals(usual)) {
            return services.nameIn(usual, key);
        }
        boolean nameIsTaken = services.named(key.name()).stream()
                .anyMatch(other -> other.environment().equals(usual));
        return nameIsTaken ? ServiceKey.exact(key.toString()) : key.toString();
    }

    /** The name of what a report's row calls a service. One that never reported is taken to be in the row's environment. */
    String nameOfPeer(String environment, String shown) {
        ServiceKey key = services.peerIn(environment, shown);
        boolean known = ServiceKey.isExact(shown) || services.named(key.name()).contains(key);
        return nameOf(known ? key : new ServiceKey(shown, environment, ""));
    }

    /** Refuses a service that is not the caller's, as the rest of the API does. */
    ServiceKey keyOf(String name) {
        return services.choose(new ServiceSelector(name, Optional.empty(), Optional.empty()));
    }
}
