package io.catamount.common.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlInText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Overwrites secrets in UTF-8 text with stars, byte for byte, so that nothing around them has to move. It runs over all that
 * arrives, so it first notes which signs a text has, and seeks only the secrets that need those. Safe for any thread.
 */
public final class Masker {
    public static final Masker NONE = new Masker(null, Collections.emptyList());

    private static final int AFTER_A_KEY = 1;
    private static final int KEYED = 1 << 1;
    private static final int QUOTE = 1 << 2;
    private static final int PHRASE = 1 << 3;
    private static final int SLASH = 1 << 4;
    private static final int AT_SIGN = 1 << 5;
    private static final int TAG = 1 << 6;
    private static final int BREAK = 1 << 7;
    private static final int ALL = -1;
    private static final byte[] SIGNS = new byte[256];

    static {
        note("=:", AFTER_A_KEY);
        note("'%", KEYED);
        note("'\"$", QUOTE);
        note(PhraseSecrets.SIGNS, PHRASE);
        note(PhraseSecrets.BREAKS, BREAK);
        note("/", SLASH);
        note("@", AT_SIGN);
        note("<", TAG);
    }

    private final @Nullable KeyedSecrets keyed;
    private final List<Pattern> patterns;

    private Masker(@Nullable KeyedSecrets keyed, List<Pattern> patterns) {
        this.keyed = keyed;
        this.patterns = patterns;
    }

    private static void note(String signs, int meaning) {
        signs.chars().forEach(sign -> SIGNS[sign] = (byte) (SIGNS[sign] | meaning));
    }

    /** Masks passwords, tokens and card numbers, the values of keys that end in one of these, and what a pattern matches. */
    public static Masker standard(List<String> moreKeys, List<Pattern> patterns) {
        return new Masker(new KeyedSecrets(moreKeys), new ArrayList<>(patterns));
    }

    /** Whether it changed anything. */
    public boolean mask(byte[] text, int from, int to) {
        return mask(text, from, to, ALL, false);
    }

    /** The same for a call's name, in which CAT's {@code token:get} is a cache's category and method. */
    public boolean maskName(byte[] text, int from, int to) {
        return mask(text, from, to, ALL, true);
    }

    /** The same for text whose SQL statements have already been masked in their own dialect. */
    public boolean maskOutsideSql(byte[] text, int from, int to) {
        return mask(text, from, to, ~QUOTE, false);
    }

    private boolean mask(byte[] text, int from, int to, int heeded, boolean isName) {
        boolean changed = scan(text, from, to, heeded, isName);
        changed |= keyed != null && CardNumbers.maskAll(text, from, to);
        for (int i = 0; i < patterns.size(); i++) {
            changed |= maskMatches(patterns.get(i), text, from, to);
        }
        return changed;
    }

    /** The same, for text whose numbers must stay as they are. */
    public boolean maskValuesOfKeys(byte[] text, int from, int to) {
        return scan(text, from, to, ALL, false);
    }

    public String mask(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return mask(bytes, 0, bytes.length) ? new String(bytes, UTF_8) : text;
    }

    /** Whether what this key names is a secret, whole. */
    public boolean isSecretKey(byte[] key, int from, int to) {
        return keyed != null && keyed.keys.end(key, from, to);
    }

    public boolean isSecretKey(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return isSecretKey(bytes, 0, bytes.length);
    }

    /** For a value that is held apart from its key. */
    public String maskValue(String key, String value) {
        return !value.isEmpty() && isSecretKey(key) ? "***" : mask(value);
    }

    private boolean scan(byte[] text, int from, int to, int heeded, boolean isName) {
        KeyedSecrets secrets = keyed;
        if (secrets == null) {
            return false;
        }
        int signs = 0;
        for (int at = from; at < to; at++) {
            int sign = SIGNS[text[at] & 0xFF] & 0xFF;
            signs |= sign;
            if ((sign & AFTER_A_KEY) != 0 && (signs & KEYED) == 0 && secrets.mayFollowAKey(text, from, at)) {
                signs |= KEYED;
            }
        }
        signs &= heeded & ~(AFTER_A_KEY | BREAK | ((signs & BREAK) == 0 ? PHRASE : 0));
        return signs != 0 && maskBy(signs, secrets, text, from, to, isName);
    }

    /** Secrets in quotes and brackets are masked first, as masking the others may overwrite those signs. */
    private static boolean maskBy(int signs, KeyedSecrets secrets, byte[] text, int from, int to, boolean isName) {
        boolean changed = (signs & PHRASE) != 0 && PhraseSecrets.mask(text, from, to);
        changed |= (signs & QUOTE) != 0 && SqlInText.mask(text, from, to, QuotingDialect.UNKNOWN);
        changed |= (signs & TAG) != 0 && XmlSecrets.mask(text, from, to, secrets.keys);
        changed |= (signs & AT_SIGN) != 0 && CredentialsInText.mask(text, from, to);
        changed |= (signs & SLASH) != 0 && PathSecrets.mask(text, from, to);
        changed |= (signs & KEYED) != 0 && secrets.mask(text, from, to, isName);
        return changed;
    }

    private static boolean maskMatches(Pattern pattern, byte[] text, int from, int to) {
        String decoded = new String(text, from, to - from, UTF_8);
        boolean changed = false;
        int chars = 0;
        int at = from;
        for (Matcher match = pattern.matcher(decoded); match.find(); chars = match.end()) {
            int start =
                    Math.min(to, at + decoded.substring(chars, match.start()).getBytes(UTF_8).length);
            at = Math.min(to, start + match.group().getBytes(UTF_8).length);
            changed |= Ascii.star(text, start, at);
        }
        return changed;
    }
}
