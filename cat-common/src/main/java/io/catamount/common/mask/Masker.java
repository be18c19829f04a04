package io.catamount.common.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Overwrites secrets in UTF-8 text with stars, byte for byte, so that nothing around them has to move. It runs over all that
 * arrives, so it looks closer only at an equals sign, a colon, a quote or a long number. Safe for any thread.
 */
public final class Masker {
    public static final Masker NONE = new Masker(null, Collections.emptyList());

    static final byte STAR = '*';

    private static final boolean[] SIGNS = KeyedSecrets.anyOf("=:'");

    private final @Nullable KeyedSecrets keyed;
    private final List<Pattern> patterns;

    private Masker(@Nullable KeyedSecrets keyed, List<Pattern> patterns) {
        this.keyed = keyed;
        this.patterns = patterns;
    }

    /** Masks passwords, tokens and card numbers, the values of keys that end in one of these, and what a pattern matches. */
    public static Masker standard(List<String> moreKeys, List<Pattern> patterns) {
        return new Masker(new KeyedSecrets(moreKeys), new ArrayList<>(patterns));
    }

    /** Whether it changed anything. */
    public boolean mask(byte[] text, int from, int to) {
        return mask(text, from, to, false);
    }

    /** The same for a call's name, in which CAT's {@code token:get} is a cache's category and method. */
    public boolean maskName(byte[] text, int from, int to) {
        return mask(text, from, to, true);
    }

    private boolean mask(byte[] text, int from, int to, boolean isName) {
        boolean changed = scan(text, from, to, true, isName);
        for (int i = 0; i < patterns.size(); i++) {
            changed |= maskMatches(patterns.get(i), text, from, to);
        }
        return changed;
    }

    /** The same, for text whose numbers must stay as they are. */
    public boolean maskValuesOfKeys(byte[] text, int from, int to) {
        return scan(text, from, to, false, false);
    }

    public String mask(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return mask(bytes, 0, bytes.length) ? new String(bytes, UTF_8) : text;
    }

    /** Whether what this key names is a secret, whole. */
    public boolean isSecretKey(byte[] key, int from, int to) {
        return keyed != null && keyed.isKey(key, from, to);
    }

    public boolean isSecretKey(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return isSecretKey(bytes, 0, bytes.length);
    }

    /** For a value that is held apart from its key. */
    public String maskValue(String key, String value) {
        return !value.isEmpty() && isSecretKey(key) ? "***" : mask(value);
    }

    private boolean scan(byte[] text, int from, int to, boolean cards, boolean isName) {
        KeyedSecrets secrets = keyed;
        if (secrets == null) {
            return false;
        }
        boolean changed = false;
        for (int at = from; at < to; at++) {
            if (!SIGNS[text[at] & 0xFF]) {
                continue;
            }
            int end = secrets.maskAfter(text, from, at, to, isName);
            if (end > at) {
                changed = true;
                at = end - 1;
            }
        }
        return (cards && CardNumbers.maskAll(text, from, to)) || changed;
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
            Arrays.fill(text, start, at, STAR);
            changed |= at > start;
        }
        return changed;
    }
}
