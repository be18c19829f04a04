package io.catamount.server.internal.accounts;

import org.jspecify.annotations.Nullable;

/**
 * Whoever has shown good credentials.
 *
 * @param name a user's name, or for a token a phrase that no user can be named
 * @param session null for a token
 */
public record Principal(String name, Role role, @Nullable Session session) {
    /** The digest is what is stored. Neither it nor the CSRF token gives the cookie away. */
    public record Session(String digest, String csrfToken) {
        static Session of(String secret) {
            return new Session(RandomSecrets.digest(secret), RandomSecrets.sign(secret, "csrf"));
        }

        public boolean hasCsrfToken(String given) {
            return RandomSecrets.same(given, csrfToken);
        }
    }
}
