package io.catamount.server.internal.web;

import java.util.Locale;

/** What a user or token may do. Each role includes the ones before it. */
public enum Role {
    /** Only for a token, which may send data and read nothing. */
    INGEST,
    VIEWER,
    EDITOR,
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
