package io.catamount.analyzers.internal.services;

import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.Visibility;
import java.util.Optional;

/**
 * What a caller says of the service that it means. An absent label stands for any, and an empty one for none.
 *
 * @param name a name, {@code namespace/name} or a whole key. Empty for any
 */
public record ServiceSelector(String name, Optional<String> environment, Optional<String> namespace) {
    public ServiceSelector {
        environment = environment.map(ServiceSelector::label);
        namespace = namespace.map(ServiceSelector::label);
    }

    private static String label(String typed) {
        return typed.equals(ServiceKey.NONE) ? "" : new ServiceKey("", typed, "").environment();
    }

    /** Never true of a service that the thread's {@link Visibility} does not allow. */
    public boolean matches(ServiceKey key) {
        return describes(key) && Visibility.current().allows(key);
    }

    public boolean describes(ServiceKey key) {
        return (name.isEmpty() || key.isCalled(name))
                && environment.map(key.environment()::equals).orElse(true)
                && namespace.map(key.namespace()::equals).orElse(true);
    }
}
