package io.catamount.common.internal;

import static io.catamount.common.internal.Ascii.endOfDigits;
import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.startsWith;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Finds the login in an address: {@code scheme://user:pw@host}, {@code jdbc:oracle:thin:user/pw@host},
 * {@code user:pw@tcp(host)} or {@code user/pw@name}. People do not escape passwords, so one may hold any sign.
 */
public final class AddressCredentials {
    private static final int MAX_WORD_BYTES = 64;
    private static final int SHORTEST_TOKEN = 20;
    private static final boolean[] ENDS_OF_A_USER = Ascii.anyOf(":/?;@[(&,");
    private static final boolean[] AFTER_A_PORT = Ascii.anyOf("/?#,;&:)");
    private static final boolean[] BEFORE_AN_OPTION = Ascii.anyOf("?;&,(:");

    private AddressCredentials() {}

    /** The address without its login. Oracle's keeps its {@code @}, which is part of its form. */
    public static String without(String address) {
        byte[] text = address.getBytes(UTF_8);
        int start = start(text, 0, text.length);
        int end = end(text, 0, start, text.length);
        if (end == start) {
            return address;
        }
        int rest = Math.min(text.length, end + 1);
        return new String(text, 0, start, UTF_8)
                + (isOracle(text, 0, start) ? "@" : "")
                + new String(text, rest, text.length - rest, UTF_8);
    }

    /** Where the address that fills this range goes on after its scheme and its login. */
    public static int startOfHost(byte[] text, int from, int to) {
        int start = start(text, from, to);
        int end = end(text, from, start, to);
        return end == start ? start : Math.min(to, end + 1);
    }

    /** Overwrites the password of the address that fills this range. Returns whether it had one. */
    public static boolean mask(byte[] text, int from, int to) {
        int start = start(text, from, to);
        int end = end(text, from, start, to);
        int user = indexOf(text, start, end, ':');
        user = user < end && !isOracle(text, from, start) ? user : indexOf(text, start, end, '/');
        // A web service may take a token in place of a user.
        boolean token = user == end && end - start >= SHORTEST_TOKEN && isWeb(text, from, start);
        return Ascii.star(text, token ? start : user + 1, end);
    }

    /** Just after the scheme, if there is one. */
    private static int start(byte[] text, int from, int to) {
        int limit = Math.min(to, from + MAX_WORD_BYTES);
        if (startsWith(text, from, to, "jdbc:")) {
            int oracle = indexOf(text, from, limit, ":oracle:");
            int driver = Ascii.endOfWord(text, Math.min(limit, oracle + ":oracle:".length()), limit);
            if (driver < limit && text[driver] == ':') {
                return driver + 1;
            }
        }
        int at = from;
        while (at < limit && (Ascii.isInWord(text[at]) || "+.:-".indexOf(text[at]) >= 0)) {
            at++;
        }
        if (at > from && startsWith(text, at - 1, to, "://")) {
            return at + "//".length();
        }
        return startsWith(text, from, to, "jdbc:") ? from + "jdbc:".length() : from;
    }

    /** The place of the login's {@code @}, or its start if there is none. */
    private static int end(byte[] text, int from, int start, int to) {
        int user = indexOf(text, start, to, ENDS_OF_A_USER);
        if (isOracle(text, from, start)) {
            int password = startsWith(text, user, to, "/\"") ? indexOf(text, user + 2, to, '"') : start;
            int first = indexOf(text, password, to, '@');
            // With no @, all that follows is a login.
            return first == start || first == to ? first : lastAt(text, start, first, to);
        }
        boolean bare = start == from;
        if (user == to || (bare && indexOf(text, start, user, '=') < user)) {
            return start;
        }
        if (text[user] != ':') {
            // A name such as orders@eu has neither a scheme nor a password.
            boolean login = bare ? text[user] == '/' && user > start : text[user] == '@';
            return login ? lastAt(text, start, start, to) : start;
        }
        int port = endOfDigits(text, user + 1, to);
        if (port > user + 1 && port < to && AFTER_A_PORT[text[port] & 0xFF]) {
            // A password may begin like a port too, and only on the web is an @ common in a path.
            return isWeb(text, from, start) ? start : lastAt(text, start, start, to);
        }
        // No port follows, so this is no host, and what looks like an option before the first @ is in the password.
        boolean driver = Ascii.endsWith(text, from, start, "jdbc:");
        return lastAt(text, start, driver ? start : indexOf(text, user, to, '@'), to);
    }

    /** The last {@code @} from this place on that is in no option, or else the start. */
    private static int lastAt(byte[] text, int start, int from, int to) {
        int options = firstOption(text, from, to);
        int at = Ascii.lastIndexOf(text, from, options, "@");
        return at == options ? start : at;
    }

    private static int firstOption(byte[] text, int from, int to) {
        int at = from;
        while (at < to && !isOptionAt(text, at, to)) {
            at++;
        }
        return at;
    }

    private static boolean isOptionAt(byte[] text, int sign, int to) {
        if (!BEFORE_AN_OPTION[text[sign] & 0xFF]) {
            return false;
        }
        int at = sign + 1;
        while (at < to && at - sign <= MAX_WORD_BYTES && (Ascii.isInWord(text[at]) || " .-".indexOf(text[at]) >= 0)) {
            at++;
        }
        return at > sign + 1 && at < to && text[at] == '=';
    }

    private static boolean isOracle(byte[] text, int from, int start) {
        return start > from && text[start - 1] == ':' && start - from > "jdbc:".length();
    }

    private static boolean isWeb(byte[] text, int from, int start) {
        return Ascii.endsWith(text, from, start, "https://") || Ascii.endsWith(text, from, start, "http://");
    }
}
