package io.catamount.server.internal.accounts;

import io.catamount.server.internal.web.Role;
import java.util.List;

/**
 * A user as stored. The sessions are part of it, so that one write both changes a password and ends them.
 *
 * @param sessions the oldest first
 */
record User(String name, Role role, long createdMillis, String passwordHash, List<Session> sessions) {
    record Session(String digest, long expiresMillis) {}

    User withSessions(List<Session> others) {
        return new User(name, role, createdMillis, passwordHash, List.copyOf(others));
    }
}
