package io.catamount.common.mask;

import static io.catamount.common.internal.Ascii.isInWord;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.Ascii;

/** Picks the addresses out of free text, and has {@link AddressCredentials} mask each. */
final class CredentialsInText {
    private static final boolean[] ENDS = Ascii.anyOf(" \t\r\n\"");
    private static final boolean[] ENDS_OF_ORACLE = Ascii.anyOf(" \t\r\n");

    private CredentialsInText() {}

    static boolean mask(byte[] text, int from, int to) {
        boolean changed = false;
        int word = from;
        int done = from;
        for (int at = from; at < to; at++) {
            if (text[at] == ':' && (startsWith(text, at, to, "://") || startsWith(text, at, to, ":oracle:"))) {
                int scheme = at;
                while (scheme > done && isInWord(text[scheme - 1])) {
                    scheme--;
                }
                int end = endOfAddress(text, at + 1, to, text[at + 1] == '/' ? ENDS : ENDS_OF_ORACLE);
                boolean wrapped = text[at + 1] != '/' && Ascii.endsWith(text, done, scheme, "jdbc:");
                changed |= AddressCredentials.mask(text, wrapped ? scheme - "jdbc:".length() : scheme, end);
                word = end;
                done = end;
                at = end - 1;
            } else if (text[at] == '@' && beginsAHost(text, at + 1, to)) {
                changed |= Ascii.indexOf(text, word, at, ':') < at && AddressCredentials.mask(text, word, at + 1);
                word = at + 1;
            } else if (ENDS[text[at] & 0xFF]) {
                word = at + 1;
            } else if (text[at] == '=' && isAfterAKey(text, word, at)) {
                word = at + 1;
            }
        }
        return changed;
    }

    /** An address also ends before the scheme of the next one. */
    private static int endOfAddress(byte[] text, int from, int to, boolean[] ends) {
        int at = from;
        while (at < to && !ends[text[at] & 0xFF]) {
            if (startsWith(text, at, to, "://") && ends == ENDS) {
                while (at > from && isInWord(text[at - 1])) {
                    at--;
                }
                break;
            }
            at++;
        }
        return at;
    }

    /** With no scheme, only Go's {@code tcp(…)} or a port tells an address from somebody's mail. */
    private static boolean beginsAHost(byte[] text, int from, int to) {
        int end = endOfName(text, from, to);
        int port = startsWith(text, end, to, ":") ? Ascii.endOfDigits(text, end + 1, to) : end;
        return startsWith(text, from, to, "tcp(")
                || startsWith(text, from, to, "unix(")
                || (end > from && port > end + 1 && (port == to || !isInWord(text[port])));
    }

    /** Whether the sign follows a key, and is not part of a password. */
    private static boolean isAfterAKey(byte[] text, int word, int sign) {
        int at = sign;
        while (at > word && isInName(text[at - 1])) {
            at--;
        }
        return at == word || text[at - 1] == '&';
    }

    private static int endOfName(byte[] text, int from, int to) {
        int at = from;
        while (at < to && isInName(text[at])) {
            at++;
        }
        return at;
    }

    private static boolean isInName(byte b) {
        return isInWord(b) || b == '.' || b == '-';
    }
}
