package io.catamount.server.internal.web;

import org.jspecify.annotations.Nullable;

/** Who may call a route: anyone at all, or those with at least a role. */
public enum Access {
    OPEN(null, ""),
    VIEWER(Role.VIEWER, ""),
    EDITOR(Role.EDITOR, ". For an editor"),
    ADMIN(Role.ADMIN, ". For an admin");

    final @Nullable Role leastRole;
    final String summarySuffix;

    Access(@Nullable Role leastRole, String summarySuffix) {
        this.leastRole = leastRole;
        this.summarySuffix = summarySuffix;
    }
}
