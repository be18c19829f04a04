package io.catamount.server.internal.web;

import io.catamount.server.internal.accounts.Role;
import org.jspecify.annotations.Nullable;

/** Who may call a route: anyone at all, or those with at least a role. */
public enum Access {
    OPEN(null),
    VIEWER(Role.VIEWER),
    EDITOR(Role.EDITOR),
    ADMIN(Role.ADMIN);

    final @Nullable Role leastRole;

    Access(@Nullable Role leastRole) {
        this.leastRole = leastRole;
    }
}
