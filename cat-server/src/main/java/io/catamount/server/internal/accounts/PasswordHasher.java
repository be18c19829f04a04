package io.catamount.server.internal.accounts;

import at.favre.lib.crypto.bcrypt.BCrypt;
import io.catamount.common.internal.input.BadFieldException;
import java.text.Normalizer;
import java.util.Locale;

/** Hashes passwords with bcrypt, which needs 4 KB of the heap where Argon2 would take tens of megabytes. */
final class PasswordHasher {
    private static final int MIN_CHARACTERS = 10;
    private static final int MAX_CHARACTERS = 256;

    /** Tests that sign in hundreds of times lower it. */
    private static final int COST = Integer.getInteger("catamount.internal.bcryptCost", 11);

    private PasswordHasher() {}

    /** Refuses a password that is too short or too long. */
    static String hash(String password) {
        // Counted as typed, but for accents: the compatibility form makes 18 characters of one ligature.
        String composed = Normalizer.normalize(password, Normalizer.Form.NFC);
        int length = composed.codePointCount(0, composed.length());
        if (length < MIN_CHARACTERS || length > MAX_CHARACTERS) {
            throw new BadFieldException(
                    "password",
                    "A password must have from " + MIN_CHARACTERS + " to " + MAX_CHARACTERS + " characters.");
        }
        return BCrypt.withDefaults().hashToString(COST, condense(password));
    }

    /** A hash that no known password has, and that takes as long to check as any other. */
    static String unmatchable() {
        // After the cost come 22 characters of salt and 31 of hash, in an alphabet that includes hexadecimal.
        return String.format(Locale.ROOT, "$2a$%02d$", COST)
                + RandomSecrets.digest(RandomSecrets.secret()).substring(0, 53);
    }

    static boolean matches(String password, String hash) {
        return BCrypt.verifyer().verify(condense(password), hash).verified;
    }

    /** Keyboards differ in how they compose the same text, and bcrypt reads only 72 bytes. */
    private static char[] condense(String password) {
        return RandomSecrets.digest(Normalizer.normalize(password, Normalizer.Form.NFKC))
                .toCharArray();
    }
}
