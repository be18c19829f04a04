package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.internal.access.Restriction;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated caller.
 *
 * @param name a user's name, or for a token a phrase that is no valid user name
 * @param session null for a token
 */
public record Principal(String name, Role role, @Nullable Session session, Restriction restriction) {
    /** The digest is what is stored. The cookie cannot be derived from it, or from the CSRF token. */
    public record Session(String digest, String csrfToken) {
        boolean hasCsrfToken(String given) {
            return MessageDigest.isEqual(given.getBytes(UTF_8), csrfToken.getBytes(UTF_8));
        }
    }
}
