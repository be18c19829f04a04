package io.catamount.server.internal.accounts;

import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.internal.web.Role;
import java.util.List;
import java.util.Optional;

/**
 * A user as stored. The sessions are part of it, so that one write both changes a password and ends them.
 *
 * @param sessions the oldest first
 * @param subject who they are to the provider that they sign in through. Empty for a local user
 */
record User(
        String name,
        Role role,
        long createdMillis,
        String passwordHash,
        List<Session> sessions,
        Optional<Restriction> restriction,
        Optional<String> subject) {
    record Session(String digest, long expiresMillis) {}

    User withSessions(List<Session> others) {
        return new User(name, role, createdMillis, passwordHash, List.copyOf(others), restriction, subject);
    }

    Restriction heldTo() {
        return restriction.orElse(Restriction.NONE);
    }

    boolean isLocal() {
        return subject.isEmpty();
    }

    /** Somebody who can mend anything while a provider is down. */
    boolean isLocalAdmin() {
        return role == Role.ADMIN && isLocal() && heldTo().equals(Restriction.NONE);
    }
}
