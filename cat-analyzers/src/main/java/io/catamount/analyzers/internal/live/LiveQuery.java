package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.Resource;
import org.jspecify.annotations.Nullable;

/**
 * What to show of a domain. In the call tree, {@code type} and {@code name} choose among the entry points.
 *
 * @param seconds how many, up to and with the running one
 * @param limit the most rows, at all depths together
 */
public record LiveQuery(
        String domain, @Nullable String type, @Nullable String name, int seconds, int limit) {
    boolean matches(Resource resource) {
        return (type == null || type.equals(resource.type())) && (name == null || name.equals(resource.name()));
    }
}
