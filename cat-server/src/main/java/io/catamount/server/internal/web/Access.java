package io.catamount.server.internal.web;

import org.jspecify.annotations.Nullable;

/** Who may call a route: anyone at all, or those with at least a role. */
public enum Access {
    OPEN(null, ""),
    VIEWER(Role.VIEWER, ""),
    EDITOR(Role.EDITOR, ". For an editor"),
    EDITOR_OF_ALL(Role.EDITOR, ". For an editor of all services"),
    /** Also an administrator who is held to some services. */
    TEAM_ADMIN(Role.ADMIN, ". For an admin, or a team's"),
    ADMIN(Role.ADMIN, ". For an admin");

    final @Nullable Role leastRole;
    final String summarySuffix;

    Access(@Nullable Role leastRole, String summarySuffix) {
        this.leastRole = leastRole;
        this.summarySuffix = summarySuffix;
    }

    boolean needsAllServices() {
        return this == EDITOR_OF_ALL || this == ADMIN;
    }
}
