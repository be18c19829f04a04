package io.catamount.common.internal;

import static io.catamount.common.internal.Ascii.endOfSpace;
import static io.catamount.common.internal.Ascii.endOfWord;
import static io.catamount.common.internal.Ascii.startsWith;

import io.catamount.common.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/** Finds the values in a query that is JSON, or looks like it as in MongoDB's shell. Keys and collections are no values. */
final class DocumentValues {
    private static final KeywordSet NAME_A_COLLECTION =
            new KeywordSet("find insert update delete aggregate count distinct"
                    + " findandmodify create drop createindexes collection $db");
    private static final KeywordSet CONSTANTS = new KeywordSet("true false null none new");
    private static final boolean[] ENDS_OF_A_BARE_VALUE = Ascii.anyOf(",}]");

    private DocumentValues() {}

    /** JDBC's {@code {call p(?)}} is not a document. */
    static boolean isDocument(byte[] text, int from, int to) {
        int brace = startsWith(text, from, to, "[") ? endOfSpace(text, from + 1, to) : from;
        if (!startsWith(text, brace, to, "{")) {
            return startsWith(text, from, to, "db.") && Ascii.indexOf(text, from, to, "({") < to;
        }
        int key = endOfSpace(text, brace + 1, to);
        return key < to && ("\"'$".indexOf(text[key]) >= 0 || isKey(text, endOfWord(text, key, to), to));
    }

    /** Folds into the sink, or without one overwrites the strings. Returns whether it overwrote any. */
    static boolean scan(byte[] text, int from, int to, @Nullable ByteSink out) {
        boolean changed = false;
        int written = out == null ? 0 : out.size();
        int copied = from;
        int depth = 0;
        boolean collectionNext = false;
        byte previous = 0;
        for (int at = endOfSpace(text, from, to), end; at < to; at = endOfSpace(text, end, to)) {
            byte first = text[at];
            boolean afterKey = depth > 0 && (previous == ':' || previous == '=');
            boolean value = false;
            if (first == '"' || first == '\'' || (first == '/' && afterKey)) {
                end = SqlTokens.endOfQuoted(text, at, to, true);
                if (isKey(text, end, to)) {
                    collectionNext = depth == 1 && NAME_A_COLLECTION.has(text, at + 1, end - 1);
                } else {
                    value = !(afterKey && collectionNext) && !isFieldOrPlaceholder(text, at + 1, end - 1);
                    changed |= value && out == null && star(text, at, end);
                }
            } else if ((end = SqlTokens.endOfNumber(text, from, at, to)) > at) {
                value = true;
            } else if ((end = endOfWord(text, at, to)) > at) {
                collectionNext = depth == 1 && isKey(text, end, to) && NAME_A_COLLECTION.has(text, at, end);
                // Java's maps print their strings without quotes.
                value = depth > 0 && previous == '=' && !isTypeOrConstant(text, at, end, to);
                end = value ? Ascii.indexOf(text, at, to, ENDS_OF_A_BARE_VALUE) : end;
                changed |= value && out == null && Ascii.star(text, at, end);
            } else {
                end = at + 1;
                depth += first == '{' ? 1 : first == '}' ? -1 : 0;
                collectionNext &= first == ':';
            }
            if (out != null && (value || first == ']')) {
                out.write(text, copied, at);
                copied = end;
                if (value) {
                    out.writeByte('?');
                } else {
                    SqlPlaceholders.closeList(out, written, '[', ']');
                }
            }
            previous = first;
        }
        if (out != null) {
            out.write(text, copied, to);
        }
        return changed;
    }

    private static boolean star(byte[] text, int from, int to) {
        boolean held = Ascii.star(text, from + 1, to - 1);
        if (held) {
            text[to - 1] = text[from];
        }
        return held;
    }

    private static boolean isKey(byte[] text, int end, int to) {
        int next = endOfSpace(text, end, to);
        return next < to && (text[next] == ':' || text[next] == '=');
    }

    /** Such as {@code $total} in a pipeline. A password's hash begins with a dollar too, but has more than letters. */
    private static boolean isFieldOrPlaceholder(byte[] text, int from, int to) {
        int at = from + 1;
        while (at < to && (Ascii.isLetter(text[at]) || text[at] == '_' || text[at] == '.')) {
            at++;
        }
        return at == to && (text[from] == '$' || (text[from] == '?' && to == from + 1));
    }

    private static boolean isTypeOrConstant(byte[] text, int from, int end, int to) {
        return CONSTANTS.has(text, from, end) || (end < to && (text[end] == '{' || text[end] == '('));
    }
}
