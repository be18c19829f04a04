package io.catamount.common.mask;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the secrets that something names: in a query, a header, JSON, SQL, or before the host of a URL. */
final class KeyedSecrets {
    /** Their values have spaces and semicolons in them. */
    private static final List<String> HEADERS = Arrays.asList("authorization", "cookie");

    private static final List<String> KEYS = Arrays.asList(
            "password",
            "passwd",
            "pwd",
            "passphrase",
            "secret",
            "token",
            "apikey",
            "accesskey",
            "secretkey",
            "privatekey",
            "credential",
            "credentials",
            "signature",
            "sessionid",
            "cvv",
            "cvc",
            "密码");

    /** SQL puts no sign between these and the secret. */
    private static final List<String> SQL_WORDS = Arrays.asList("password", "identified by");

    private static final int MAX_LOGIN_BYTES = 512;
    private static final int SCHEME_BYTES = "bearer".length();
    private static final boolean[] ENDS_IN_QUERY = anyOf("& \t\r\n\"<#");
    private static final boolean[] ENDS_IN_HEADER = anyOf("&\r\n\"<]}");
    private static final boolean[] ENDS_ELSEWHERE = anyOf("&;, \t\r\n\"'<>)]}");
    private static final boolean[] ENDS_OF_A_METHOD = anyOf(" =");
    private static final boolean[] ENDS_OF_A_HOST = anyOf("/?&, \r\n\"");
    private static final boolean[] ENDS_OF_A_USER = anyOf(":");

    private final Endings keys;
    private final Endings headers = new Endings(HEADERS);
    private final Endings schemes = new Endings(Arrays.asList("bearer", "basic"));
    private final Endings sqlWords = new Endings(SQL_WORDS);

    KeyedSecrets(List<String> moreKeys) {
        List<String> all = new ArrayList<>(KEYS);
        all.addAll(HEADERS);
        all.addAll(moreKeys);
        keys = new Endings(all);
    }

    boolean isKey(byte[] text, int from, int to) {
        return keys.end(text, from, to);
    }

    /** Masks what follows the sign, if that is a secret. Returns its end, or else the sign's place. */
    int maskAfter(byte[] text, int from, int sign, int to, boolean isName) {
        if (text[sign] == '\'') {
            boolean named = sign > from && text[sign - 1] == ' ' && sqlWords.end(text, from, sign - 1);
            return named ? fill(text, sign + 1, endOfQuoted(text, sign, to), sign) : sign;
        }
        if (text[sign] == ':' && to - sign > 2 && text[sign + 1] == '/' && text[sign + 2] == '/') {
            return maskLogin(text, sign, to);
        }
        int keyEnd = sign;
        while (keyEnd > from && sign - keyEnd < 3 && isPadding(text[keyEnd - 1])) {
            keyEnd--;
        }
        return keys.end(text, from, keyEnd) ? maskValue(text, from, keyEnd, sign, to, isName) : sign;
    }

    private int maskValue(byte[] text, int from, int keyEnd, int sign, int to, boolean isName) {
        int start = sign + 1;
        while (start < to && (text[start] == ' ' || text[start] == '[' || text[start] == '\\')) {
            start++;
        }
        if (start == to) {
            return sign;
        }
        if (text[start] == '"' || text[start] == '\'') {
            return fill(text, start + 1, endOfQuoted(text, start, to), sign);
        }
        boolean header = headers.end(text, from, keyEnd);
        // CAT names a cache call category:method, and SQL may compare a column with a parameter.
        boolean cacheCall = isName && text[sign] == ':' && keyEnd == sign && start == sign + 1;

        boolean scheme = to - start > SCHEME_BYTES
                && schemes.end(text, start, endOf(text, start, start + SCHEME_BYTES + 1, ENDS_OF_A_METHOD));
        boolean[] ends =
                header || scheme ? ENDS_IN_HEADER : isInQuery(text, from, keyEnd) ? ENDS_IN_QUERY : ENDS_ELSEWHERE;
        int end = endOf(text, start, to, ends);
        boolean parameter = (text[start] == '?' && end == start + 1)
                || text[start] == '{'
                || ((text[start] == '#' || text[start] == '$') && start + 1 < to && text[start + 1] == '{');
        boolean harmless = parameter || (cacheCall && (!header || endOf(text, start, end, ENDS_OF_A_METHOD) == end));
        return harmless ? sign : fill(text, start, end, sign);
    }

    private static boolean isInQuery(byte[] text, int from, int keyEnd) {
        int at = keyEnd;
        while (at > from
                && keyEnd - at < MAX_LOGIN_BYTES
                && (text[at - 1] >= 'A' || text[at - 1] == '.' || text[at - 1] == '-')) {
            at--;
        }
        return at > from && (text[at - 1] == '?' || text[at - 1] == '&');
    }

    private static int maskLogin(byte[] text, int scheme, int to) {
        int user = scheme + "://".length();
        int host = endOf(text, user, Math.min(to, user + MAX_LOGIN_BYTES), ENDS_OF_A_HOST);
        while (host > user && text[host - 1] != '@') {
            host--;
        }
        return host == user ? scheme : fill(text, endOf(text, user, host, ENDS_OF_A_USER) + 1, host - 1, scheme);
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

    private static int endOf(byte[] text, int start, int to, boolean[] ends) {
        int at = start;
        while (at < to && !ends[text[at] & 0xFF]) {
            at++;
        }
        return at;
    }

    static boolean[] anyOf(String ascii) {
        boolean[] table = new boolean[256];
        ascii.chars().forEach(end -> table[end] = true);
        return table;
    }

    private static boolean isPadding(byte b) {
        return b == ' ' || b == '"' || b == '\'' || b == '\\' || b == '`' || b == ']';
    }

    private static int fill(byte[] text, int start, int end, int ifEmpty) {
        if (end <= start) {
            return ifEmpty;
        }
        Arrays.fill(text, start, end, Masker.STAR);
        return end;
    }
}
