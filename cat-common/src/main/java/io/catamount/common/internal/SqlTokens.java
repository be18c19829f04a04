package io.catamount.common.internal;

import static io.catamount.common.internal.Ascii.endOfDigits;
import static io.catamount.common.internal.Ascii.indexOf;
import static io.catamount.common.internal.Ascii.isDigit;
import static io.catamount.common.internal.Ascii.isInWord;
import static io.catamount.common.internal.Ascii.startsWith;

/** Where the tokens of a statement end. Each method gives back the start if no such token begins there. */
final class SqlTokens {
    private static final boolean[] BEFORE_A_SIGNED_NUMBER = Ascii.anyOf("=(,<> \t\r\n");

    private SqlTokens() {}

    /** An apostrophe in a comment opens no string. */
    static int endOfComment(byte[] text, int at, int to, QuotingDialect dialect) {
        byte next = at + 1 < to ? text[at + 1] : 0;
        if (text[at] == '/' && next == '*') {
            return Math.min(to, indexOf(text, at + 2, to, "*/") + 2);
        }
        boolean standard = dialect == QuotingDialect.STANDARD || dialect == QuotingDialect.SQLITE;
        boolean toEndOfLine = text[at] == '#'
                ? dialect == QuotingDialect.MYSQL && next != '{'
                : text[at] == '-' && next == '-' && (standard || (at + 2 < to && Ascii.isSpace(text[at + 2])));
        return toEndOfLine ? indexOf(text, at, to, '\n') : at;
    }

    /** Any kind but one in double quotes. */
    static int endOfString(byte[] text, int at, int to, QuotingDialect dialect) {
        if (text[at] == '\'') {
            return dialect == QuotingDialect.UNKNOWN || dialect == QuotingDialect.MASKED
                    ? endInAnyDialect(text, at, to)
                    : endOfQuoted(text, at, to, dialect == QuotingDialect.MYSQL);
        }
        if (dialect == QuotingDialect.MYSQL || to - at < 3) {
            return at;
        }
        if (text[at] == '$') {
            return endOfDollarString(text, at, to);
        }
        int letter = (text[at] | 0x20) == 'n' ? at + 1 : at;
        if (text[letter + 1] != '\'') {
            return at;
        }
        if ((text[letter] | 0x20) == 'q') {
            return endOfOracleString(text, at, letter + 2, to);
        }
        return (text[at] | 0x20) == 'e' ? endOfQuoted(text, at + 1, to, true) : at;
    }

    static int endOfQuoted(byte[] text, int quote, int to, boolean backslashEscapes) {
        for (int at = quote + 1; at < to; at++) {
            if (text[at] == text[quote] && (at + 1 == to || text[at + 1] != text[quote])) {
                return at + 1;
            }
            at += text[at] == text[quote] || (backslashEscapes && text[at] == '\\') ? 1 : 0;
        }
        return to;
    }

    /**
     * After a backslash before a quote, what one dialect reads as a string the other reads as the statement, and the
     * reverse. So the rest is one value, but for the punctuation at its end.
     */
    private static int endInAnyDialect(byte[] text, int quote, int to) {
        int end = endOfQuoted(text, quote, to, false);
        if (end == endOfQuoted(text, quote, Math.min(to, end + 1), true) || indexOf(text, quote, end, '\\') == end) {
            return end;
        }
        int last = to;
        while (last > end && (text[last - 1] == ')' || text[last - 1] == ';' || Ascii.isSpace(text[last - 1]))) {
            last--;
        }
        return last;
    }

    private static int endOfDollarString(byte[] text, int at, int to) {
        int body = Ascii.endOfWord(text, at + 1, to) + 1;
        if (isDigit(text[at + 1]) || body > to || text[body - 1] != '$') {
            return at;
        }
        for (int end = indexOf(text, body, to, '$'); end < to; end = indexOf(text, end + 1, to, '$')) {
            int same = 0;
            while (same < body - at && end + same < to && text[end + same] == text[at + same]) {
                same++;
            }
            if (same == body - at) {
                return end + same;
            }
        }
        return to;
    }

    private static int endOfOracleString(byte[] text, int at, int opening, int to) {
        int kind = opening < to ? "[{(<!#|~^".indexOf(text[opening]) : -1;
        for (int end = opening + 2; kind >= 0 && end < to; end++) {
            if (text[end] == '\'' && text[end - 1] == "]})>!#|~^".charAt(kind)) {
                return end + 1;
            }
        }
        return kind < 0 ? at : to;
    }

    static int endOfNumber(byte[] text, int from, int at, int to) {
        int start = text[at] == '-' && at > from && BEFORE_A_SIGNED_NUMBER[text[at - 1] & 0xFF] ? at + 1 : at;
        int end = endOfDigits(text, start, to);
        if (end == start) {
            return at;
        }
        if (startsWith(text, start, to, "0x") || startsWith(text, start, to, "0X")) {
            return Ascii.endOfWord(text, start, to);
        }
        if (end + 1 < to && text[end] == '.' && isDigit(text[end + 1])) {
            end = endOfDigits(text, end + 1, to);
        }
        if (end + 1 < to && (text[end] | 0x20) == 'e') {
            int exponent = text[end + 1] == '-' || text[end + 1] == '+' ? end + 2 : end + 1;
            end = exponent < to && isDigit(text[exponent]) ? endOfDigits(text, exponent, to) : end;
        }
        return end < to && isInWord(text[end]) ? at : end;
    }

    /** A keyword, a name or a parameter, such as {@code v$x}, {@code `a b`}, {@code $1} or {@code :id}. */
    static int endOfWord(byte[] text, int at, int to) {
        if (text[at] == '`') {
            int closing = indexOf(text, at + 1, to, '`');
            return closing < to ? closing + 1 : at;
        }
        if (text[at] == '[') {
            return endOfNameWithApostrophe(text, at, to);
        }
        int start = text[at] == ':' || text[at] == '@' ? at + 1 : at;
        int end = start;
        while (end < to && (isInWord(text[end]) || text[end] == '$')) {
            end++;
        }
        return end > start ? end : at;
    }

    /** SQL Server's {@code [owner's]}. Any other name in brackets can be read as an array is. */
    private static int endOfNameWithApostrophe(byte[] text, int bracket, int to) {
        int at = Ascii.endOfWord(text, bracket + 1, to);
        int apostrophes = 0;
        while (at < to && at > bracket + 1 && (text[at] == ' ' || (text[at] == '\'' && isInWord(text[at - 1])))) {
            apostrophes += text[at] == '\'' ? 1 : 0;
            at = Ascii.endOfWord(text, at + 1, to);
        }
        return apostrophes == 1 && at < to && text[at] == ']' ? at + 1 : bracket;
    }

    /** Leaves a string in single quotes, which every dialect reads alike. Returns whether it wrote anything. */
    static boolean star(byte[] text, int from, int to) {
        boolean held = Ascii.star(text, from + 1, to - 1) || (to - from == 2 && text[from] == '"');
        if (held) {
            text[from] = '\'';
            text[to - 1] = '\'';
        }
        return held;
    }
}
