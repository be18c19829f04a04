package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/** Takes the values out of a statement, in one pass and without allocating. */
public final class SqlLiterals {
    private static final KeywordSet VERBS = new KeywordSet(
            "select insert update delete replace merge with call upsert exec execute explain declare alter create grant set"
                    + " begin copy show load drop truncate prepare");

    private SqlLiterals() {}

    public static boolean isStatement(String name) {
        byte[] text = name.getBytes(UTF_8);
        return isStatement(text, 0, text.length);
    }

    /** Whether the text is a statement or a document, and not a label such as {@code order.insert}. */
    public static boolean isStatement(byte[] text, int from, int to) {
        for (int at = from; at < to; ) {
            int end = text[at] == '(' || text[at] == '{' || Ascii.isSpace(text[at])
                    ? at + 1
                    : SqlTokens.endOfComment(text, at, to, QuotingDialect.UNKNOWN);
            if (end == at) {
                end = Ascii.endOfWord(text, at, to);
                return (end < to && (Ascii.isSpace(text[end]) || text[end] == ';') && VERBS.has(text, at, end))
                        || DocumentValues.isDocument(text, from, to);
            }
            at = end;
        }
        return false;
    }

    /** For a name that has been through intake. */
    public static String fold(String statement) {
        return fold(statement, QuotingDialect.MASKED);
    }

    public static String fold(String statement, QuotingDialect dialect) {
        byte[] text = statement.getBytes(UTF_8);
        ByteSink folded = new ByteSink();
        fold(text, 0, text.length, dialect, folded);
        return new String(folded.array(), 0, folded.size(), UTF_8);
    }

    /** Writes it with {@code ?} for each string, number and comment, and with one for a list of values. */
    public static void fold(byte[] text, int from, int to, QuotingDialect dialect, ByteSink out) {
        scan(text, from, to, dialect, true, out);
    }

    /** Overwrites its strings with stars. Its numbers stay, as they are mostly ids. Returns whether it had any strings. */
    public static boolean mask(byte[] text, int from, int to, QuotingDialect dialect) {
        return scan(text, from, to, dialect, false, null);
    }

    /** The same with its numbers, for a statement into which a driver has written the bound values. */
    public static boolean maskWithNumbers(byte[] text, int from, int to, QuotingDialect dialect) {
        return scan(text, from, to, dialect, true, null);
    }

    private static boolean scan(
            byte[] text, int from, int to, QuotingDialect dialect, boolean numbers, @Nullable ByteSink out) {
        if (dialect == QuotingDialect.DOCUMENT || DocumentValues.isDocument(text, from, to)) {
            return DocumentValues.scan(text, from, to, out);
        }
        boolean byPlace = dialect == QuotingDialect.UNKNOWN || dialect == QuotingDialect.SQLITE;
        boolean changed = false;
        int place = SqlContext.START;
        int written = out == null ? 0 : out.size();
        int copied = from;
        for (int at = from, end; at < to; at = end) {
            String placeholder = "";
            if (text[at] == ' ') {
                end = at + 1;
            } else if (text[at] == '"') {
                end = SqlTokens.endOfQuoted(text, at, to, false);
                if (SqlContext.isString(place, dialect, text, at, end, to)) {
                    end = SqlTokens.endOfQuoted(text, at, to, dialect != QuotingDialect.SQLITE);
                    changed |= out == null && SqlTokens.star(text, at, end);
                    placeholder = "?";
                    place = SqlContext.afterValue(place);
                } else {
                    place = SqlContext.afterQuotedName(place, text, at, end, to);
                }
            } else if ((end = SqlTokens.endOfString(text, at, to, dialect)) > at) {
                changed |= out == null && SqlTokens.star(text, at, end);
                placeholder = "?";
                place = SqlContext.afterValue(place);
            } else if ((end = SqlTokens.endOfNumber(text, from, at, to)) > at) {
                changed |= out == null && numbers && Ascii.star(text, at, end);
                placeholder = "?";
                place = SqlContext.afterValue(place);
            } else if ((end = SqlTokens.endOfWord(text, at, to)) > at) {
                place = byPlace ? SqlContext.afterWord(place, text, at, end) : place;
            } else if ((end = SqlTokens.endOfComment(text, at, to, dialect)) > at) {
                // Comments are folded too, since tools put a request's ids in them.
                placeholder = "/*?*/";
            } else {
                end = at + 1;
                place = SqlContext.afterSign(place, text[at]);
                if (out != null && text[at] == ')') {
                    out.write(text, copied, at);
                    copied = end;
                    SqlPlaceholders.closeList(out, written, '(', ')');
                }
            }
            if (out != null && !placeholder.isEmpty()) {
                out.write(text, copied, at);
                copied = end;
                SqlPlaceholders.write(out, placeholder);
            }
        }
        if (out != null) {
            out.write(text, copied, to);
        }
        return changed;
    }
}
