package io.catamount.common.internal;

/**
 * Overwrites the strings of the statements that a log line or an exception quotes. Nothing says where such a statement
 * ends, so only a string that stands where SQL takes a value is one: {@code Unknown column 'age'} stays as it is.
 */
public final class SqlInText {
    private static final KeywordSet DELETE = new KeywordSet("delete");
    private static final KeywordSet FROM = new KeywordSet("from");

    private SqlInText() {}

    /** Whether it changed anything. */
    public static boolean mask(byte[] text, int from, int to, QuotingDialect dialect) {
        boolean changed = false;
        for (int at = from; at < to; ) {
            int end = Ascii.endOfMessage(text, at, to);
            changed |= maskMessage(text, at, end, dialect);
            at = end + 1;
        }
        return changed;
    }

    private static boolean maskMessage(byte[] text, int from, int to, QuotingDialect dialect) {
        boolean changed = false;
        int place = SqlContext.START;
        for (int at = from, end; at < to; at = end) {
            boolean quote = text[at] == '\'' || text[at] == '"';
            if (!SqlContext.hasVerb(place)) {
                end = Math.max(at + 1, Ascii.endOfWord(text, at, to));
                place = isDeleteInProse(text, at, end, to)
                        ? SqlContext.START
                        : SqlContext.afterWord(SqlContext.START, text, at, end);
            } else if (text[at] == ';' || (!SqlContext.isInStatement(place) && Ascii.startsWith(text, at, to, ": "))) {
                // The statement has ended, or the verb was a sentence's.
                end = at + 1;
                place = SqlContext.START;
            } else if (SqlContext.isInStatement(place) && (end = endOfValue(text, at, to, place, dialect)) > at) {
                changed |= SqlTokens.star(text, at, end);
                place = SqlContext.afterValue(place);
            } else if (quote && (SqlContext.takesValue(place) || opensAQuote(text[at - 1]))) {
                end = SqlTokens.endOfQuoted(text, at, to, false);
                place = text[at] == '"'
                        ? SqlContext.afterQuotedName(place, text, at, end, to)
                        : SqlContext.afterValue(place);
            } else if ((end = SqlTokens.endOfComment(text, at, to, dialect)) == at) {
                end = Math.max(at + 1, Ascii.endOfWord(text, at, to));
                if (quote || (text[at] == '&' && end < to && Ascii.isLetter(text[end]))) {
                    // The quote around the statement closes, or the next attribute begins.
                    place = SqlContext.START;
                } else if (!Ascii.isInWord(text[at])) {
                    place = SqlContext.afterSign(place, text[at]);
                } else if (!isPrefix(text, at, end, to)) {
                    place = SqlContext.afterWord(place, text, at, end);
                }
            }
        }
        return changed;
    }

    /** A statement has {@code from} next or after an alias, or else is in capitals. */
    private static boolean isDeleteInProse(byte[] text, int from, int end, int to) {
        if (!DELETE.has(text, from, end)) {
            return false;
        }
        int second = Ascii.endOfSpace(text, end, to);
        int endOfSecond = Ascii.endOfWord(text, second, to);
        int third = Ascii.endOfSpace(text, endOfSecond, to);
        return endOfSecond > second
                && text[end - 1] >= 'a'
                && !FROM.has(text, second, endOfSecond)
                && !FROM.has(text, third, Ascii.endOfWord(text, third, to));
    }

    private static int endOfValue(byte[] text, int at, int to, int place, QuotingDialect dialect) {
        if (!SqlContext.takesValue(place)) {
            return at;
        }
        if (text[at] != '"') {
            return SqlTokens.endOfString(text, at, to, dialect);
        }
        int end = SqlTokens.endOfQuoted(text, at, to, false);
        if (!SqlContext.isString(place, dialect, text, at, end, to)) {
            return at;
        }
        return text[at - 1] == '\\' ? end : SqlTokens.endOfQuoted(text, at, to, true);
    }

    private static boolean opensAQuote(byte before) {
        return Ascii.isSpace(before) || "(,.\\".indexOf(before) >= 0;
    }

    /** As in {@code N'…'} and {@code _binary'…'}. */
    private static boolean isPrefix(byte[] text, int from, int end, int to) {
        return end < to && text[end] == '\'' && (end == from + 1 || text[from] == '_');
    }
}
