package io.catamount.common.mask;

import static io.catamount.common.internal.Ascii.anyOf;
import static io.catamount.common.internal.Ascii.endsWith;
import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.KeywordSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the secrets that a key names: in a query, a header, JSON, a connection string or SQL. */
final class KeyedSecrets {
    /** Their values have spaces and semicolons in them. */
    private static final List<String> HEADERS = Arrays.asList("authorization", "cookie");

    /** People choose these, and may put spaces in them. */
    private static final List<String> PASSWORDS = Arrays.asList("password", "passwd", "pwd", "passphrase", "密码");

    private static final List<String> KEYS = Arrays.asList(
            "secret",
            "token",
            "apikey",
            "accesskey",
            "accountkey",
            "secretkey",
            "privatekey",
            "subscriptionkey",
            "secretkeybase",
            "dbpass",
            "credential",
            "credentials",
            "signature",
            "sessionid",
            "cvv",
            "cvc");

    /** The parameters that sign a URL. Too many words end in them, so they count only whole. */
    private static final String SIGNATURES = "sig hmac";

    /** These name all sorts of things, so they count only in a URL, and with a long value. */
    private static final String MAYBE_SIGNATURES = "sign key code auth auth_key ticket";

    private static final KeywordSet IS_SIGNATURE = new KeywordSet(SIGNATURES);
    private static final KeywordSet MAY_BE_SIGNATURE = new KeywordSet(MAYBE_SIGNATURES);

    private static final int SHORTEST_SIGNATURE = 20;

    /** SQL puts no sign between these and the secret. */
    private static final List<String> SQL_WORDS = Arrays.asList("password", "identified by");

    private static final int MAX_LOOK_BACK_BYTES = 512;
    private static final int MAX_KEY_BYTES = 64;
    private static final int SCHEME_BYTES = "bearer".length();
    private static final int ESCAPE_BYTES = "%3D".length();
    private static final boolean[] SIGNS = anyOf("=:'%");
    private static final boolean[] ENDS_IN_QUERY = anyOf("& \t\r\n\"<#");
    private static final boolean[] ENDS_IN_HEADER = anyOf("&\r\n\"<]}");
    private static final boolean[] ENDS_OF_A_PHRASE = anyOf("&;\r\n\"<");
    private static final boolean[] ENDS_ELSEWHERE = anyOf("&;, \t\r\n\"'<>)]}");
    private static final boolean[] ENDS_OF_A_METHOD = anyOf(" =");

    final KeySuffixes keys;
    private final KeySuffixes possibleKeys;
    private final KeySuffixes headers = new KeySuffixes(HEADERS);
    private final KeySuffixes passwords = new KeySuffixes(PASSWORDS);
    private final KeySuffixes schemes = new KeySuffixes(Arrays.asList("bearer", "basic"));
    private final KeySuffixes sqlWords = new KeySuffixes(SQL_WORDS);

    KeyedSecrets(List<String> moreKeys) {
        List<String> all = new ArrayList<>(KEYS);
        all.addAll(PASSWORDS);
        all.addAll(HEADERS);
        // No key has a blank in it, so "ssn pin" is two.
        moreKeys.forEach(typed -> all.addAll(Arrays.asList(typed.split("\\s+", -1))));
        keys = new KeySuffixes(all);
        all.addAll(Arrays.asList((SIGNATURES + " " + MAYBE_SIGNATURES + " value").split(" ", -1)));
        possibleKeys = new KeySuffixes(all);
    }

    /** A quick look at what comes before an equals sign or a colon, which rules out nearly all. */
    boolean mayFollowAKey(byte[] text, int from, int sign) {
        return possibleKeys.end(text, from, endOfKey(text, from, sign));
    }

    boolean mask(byte[] text, int from, int to, boolean isName) {
        boolean changed = false;
        for (int sign = indexOf(text, from, to, SIGNS); sign < to; ) {
            int end = maskAfter(text, from, sign, to, isName);
            changed |= end > sign;
            sign = indexOf(text, Math.max(end, sign + 1), to, SIGNS);
        }
        return changed;
    }

    /** Masks what follows the sign, if that is a secret. Returns its end, or else the sign's place. */
    private int maskAfter(byte[] text, int from, int sign, int to, boolean isName) {
        if (text[sign] == '\'') {
            boolean named = sign > from && text[sign - 1] == ' ' && sqlWords.end(text, from, sign - 1);
            return named ? fill(text, sign + 1, endOfQuoted(text, sign, to), sign) : sign;
        }
        if (text[sign] == '%') {
            return maskEscaped(text, from, sign, to);
        }
        int keyEnd = endOfKey(text, from, sign);
        if (keys.end(text, from, keyEnd) || isValueOfASecretName(text, from, keyEnd)) {
            return startsWith(text, sign, to, "://") ? sign : maskValue(text, from, keyEnd, sign, to, isName);
        }
        return text[sign] == '=' ? maskSignature(text, from, sign, to) : sign;
    }

    /** Before the quotes, brackets and spaces that part it from its sign, which may be percent-encoded. */
    private static int endOfKey(byte[] text, int from, int sign) {
        int end = sign;
        for (int i = 0; i < 3 && end > from; i++) {
            if (isPadding(text[end - 1])) {
                end--;
            } else if (end - from >= ESCAPE_BYTES && isPadding(KeySuffixes.escapeAt(text, end - ESCAPE_BYTES, end))) {
                end -= ESCAPE_BYTES;
            } else {
                break;
            }
        }
        return end;
    }

    /** As in {@code name="password" value="…"}, and the same in JSON. */
    private boolean isValueOfASecretName(byte[] text, int from, int keyEnd) {
        if (!endsWith(text, from, keyEnd, "value")) {
            return false;
        }
        int key = keyEnd - "value".length();
        int nameEnd = key;
        boolean quoted = false;
        while (nameEnd > from && key - nameEnd < 6 && (isPadding(text[nameEnd - 1]) || text[nameEnd - 1] == ',')) {
            quoted |= text[--nameEnd] == '"' || text[nameEnd] == '\'';
        }
        int name = nameEnd;
        while (name > from && nameEnd - name < MAX_KEY_BYTES && isInKey(text[name - 1])) {
            name--;
        }
        // CAT's heartbeats have id="…" before a value, which is a reading.
        return quoted && keys.end(text, from, nameEnd) && !endsWith(text, from, name, "id=\"");
    }

    private int maskValue(byte[] text, int from, int keyEnd, int sign, int to, boolean isName) {
        int start = startsWith(text, sign, to, "=>") ? sign + 2 : sign + 1;
        while (start < to && (text[start] == ' ' || text[start] == '\\')) {
            start++;
        }
        if (start == to || isParameter(text, start, to)) {
            return sign;
        }
        if (text[start] == '"' || text[start] == '\'') {
            return fill(text, start + 1, endOfQuoted(text, start, to), sign);
        }
        if (text[start] == '[' || text[start] == '{') {
            // More may follow, as in {bcrypt}$2a$10$….
            int closing = endOfBrackets(text, start, to);
            int inside = fill(text, start + 1, closing, sign);
            return fill(text, closing + 1, indexOf(text, closing + 1, to, ENDS_ELSEWHERE), inside);
        }
        boolean header = headers.end(text, from, keyEnd);
        boolean scheme = to - start > SCHEME_BYTES
                && schemes.end(text, start, indexOf(text, start, start + SCHEME_BYTES + 1, ENDS_OF_A_METHOD));
        // CAT names a cache call category:method.
        boolean cacheCall = isName && text[sign] == ':' && keyEnd == sign && start == sign + 1;
        if (cacheCall
                && (!header || (to - start < MAX_KEY_BYTES && indexOf(text, start, to, ENDS_OF_A_METHOD) == to))) {
            return sign;
        }
        int end = header || scheme
                ? endOfHeader(text, start, to)
                : indexOf(text, start, to, endsAfter(text, from, keyEnd, start > sign + 1));
        return fill(text, start, end, sign);
    }

    /** SQL may compare a column with a parameter, and a route may have a variable: {@code ?}, {@code $1}, {@code #{token}}. */
    private static boolean isParameter(byte[] text, int start, int to) {
        int end = start + 1;
        if (startsWith(text, start, to, "#{") || startsWith(text, start, to, "${")) {
            return true;
        } else if (text[start] == '$') {
            end = Math.min(Ascii.endOfDigits(text, end, to), start + 4);
        } else if (text[start] == '{') {
            while (end < to && (Ascii.isLetter(text[end]) || text[end] == '_')) {
                end++;
            }
            if (!startsWith(text, end++, to, "}")) {
                return false;
            }
        } else if (text[start] != '?') {
            return false;
        }
        return end == to || text[end] == '/' || ENDS_ELSEWHERE[text[end] & 0xFF];
    }

    private boolean[] endsAfter(byte[] text, int from, int keyEnd, boolean spaced) {
        int key = keyEnd;
        while (key > from && keyEnd - key < MAX_KEY_BYTES && isInKey(text[key - 1])) {
            key--;
        }
        byte before = key > from ? text[key - 1] : (byte) '\n';
        if (before == '?' || before == '&') {
            return ENDS_IN_QUERY;
        }
        int indent = key;
        while (indent > from && key - indent < MAX_KEY_BYTES && text[indent - 1] == ' ') {
            indent--;
        }
        // A connection string's option, or a line of settings.
        boolean alone = before == ';' || (spaced && (indent == from || text[indent - 1] == '\n'));
        return alone && passwords.end(text, from, keyEnd) ? ENDS_OF_A_PHRASE : ENDS_ELSEWHERE;
    }

    /** Quotes may be part of it, as in {@code Digest response="…"}. Any other quote closes the text that it is in. */
    private static int endOfHeader(byte[] text, int start, int to) {
        int end = indexOf(text, start, to, ENDS_IN_HEADER);
        while (end + 1 < to
                && text[end] == '"'
                && (text[end - 1] == '=' || endsWith(text, start, end, "=\\"))
                && !ENDS_ELSEWHERE[text[end + 1] & 0xFF]) {
            int closing = endOfQuoted(text, end, to);
            end = indexOf(text, closing + (startsWith(text, closing, to, "\\") ? 2 : 1), to, ENDS_IN_HEADER);
        }
        return end;
    }

    private static int endOfBrackets(byte[] text, int opening, int to) {
        int depth = 0;
        for (int at = opening; at < to; at++) {
            if (text[at] == '"' && text[at - 1] != '\\') {
                at = endOfQuoted(text, at, to);
            } else if (text[at] == '[' || text[at] == '{') {
                depth++;
            } else if ((text[at] == ']' || text[at] == '}') && --depth == 0) {
                return at;
            } else if (text[at] == '\n' && startsWith(text, at + 1, to, "\tat ")) {
                return at;
            }
        }
        return to;
    }

    /** In a URL or JSON that is itself the value of a parameter, as in {@code next=%2Fa%3Ftoken%3Dabc%26page%3D2}. */
    private int maskEscaped(byte[] text, int from, int sign, int to) {
        byte meant = KeySuffixes.escapeAt(text, sign, to);
        if (meant != '=' && meant != ':') {
            return sign;
        }
        boolean signature = endsWith(text, from, sign, "%26sig") || endsWith(text, from, sign, "%3Fsig");
        if (!signature && !keys.end(text, from, endOfKey(text, from, sign))) {
            return sign;
        }
        int start = sign + ESCAPE_BYTES;
        while (startsWith(text, start, to, "+") || startsWith(text, start, to, "%20")) {
            start += text[start] == '+' ? 1 : ESCAPE_BYTES;
        }
        boolean quoted = startsWith(text, start, to, "%22");
        start += quoted ? ESCAPE_BYTES : 0;
        int end = start;
        while (end < to && !ENDS_IN_QUERY[text[end] & 0xFF] && !startsWith(text, end, to, quoted ? "%22" : "%26")) {
            end++;
        }
        return fill(text, start, end, sign);
    }

    private static int maskSignature(byte[] text, int from, int sign, int to) {
        int key = sign;
        while (key > from && sign - key <= "auth_key".length() && Ascii.isInWord(text[key - 1])) {
            key--;
        }
        if (key > from
                && text[key - 1] != '?'
                && text[key - 1] != '&'
                && text[key - 1] != '='
                && text[key - 1] != ';') {
            return sign;
        }
        boolean certain = IS_SIGNATURE.has(text, key, sign);
        if (!certain
                && !(MAY_BE_SIGNATURE.has(text, key, sign) && isLong(text, sign + 1, to) && isInUrl(text, from, key))) {
            return sign;
        }
        return isParameter(text, Math.min(sign + 1, to - 1), to)
                ? sign
                : fill(text, sign + 1, indexOf(text, sign + 1, to, ENDS_IN_QUERY), sign);
    }

    private static boolean isLong(byte[] text, int start, int to) {
        int end = start;
        while (end < to && end - start < SHORTEST_SIGNATURE && !ENDS_IN_QUERY[text[end] & 0xFF] && text[end] != ':') {
            end++;
        }
        return end - start == SHORTEST_SIGNATURE;
    }

    /** A call's data has the form of a query too, and OpenTelemetry gives a query without its question mark. */
    private static boolean isInUrl(byte[] text, int from, int key) {
        for (int at = key - 1; at >= from && key - at < MAX_LOOK_BACK_BYTES && text[at] != ' '; at--) {
            if (text[at] == '?' || (text[at] == '=' && endsWith(text, from, at, "query"))) {
                return true;
            }
        }
        return false;
    }

    /** In JSON that is itself in a string, the closing quote has a backslash too. */
    private static int endOfQuoted(byte[] text, int quote, int to) {
        boolean nested = text[quote - 1] == '\\';
        for (int at = quote + 1; at < to; at++) {
            boolean escape = text[at] == '\\'
                    || (text[at] == '\'' && text[quote] == '\'' && at + 1 < to && text[at + 1] == '\'');
            if (nested ? escape && at + 1 < to && text[at + 1] == text[quote] : !escape && text[at] == text[quote]) {
                return at;
            }
            at += escape ? 1 : 0;
        }
        return to;
    }

    private static boolean isInKey(byte b) {
        return Ascii.isInWord(b) || b == '.' || b == '-' || b == '[' || b == ']' || b == '%';
    }

    private static boolean isPadding(byte b) {
        return b == ' ' || b == '"' || b == '\'' || b == '\\' || b == '`' || b == ']' || b == '_';
    }

    private static int fill(byte[] text, int start, int end, int ifEmpty) {
        return Ascii.star(text, start, end) ? end : ifEmpty;
    }
}
