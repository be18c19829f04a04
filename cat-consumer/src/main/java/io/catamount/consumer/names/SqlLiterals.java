package io.catamount.consumer.names;

import java.util.regex.Pattern;

/** Replaces the strings, numbers and comments in a statement with {@code ?}, and a list of values with one. */
final class SqlLiterals {
    /** Tools put a request's own ids there, and an apostrophe in one opens no string. */
    private static final String COMMENT = "/\\*.*?(?:\\*/|\\z)|--\\s[^\\n]*+";

    private static final Pattern STATEMENT = Pattern.compile(
            "(?:[\\s(]++|" + COMMENT + ")*+(?i:select|insert|update|delete|replace|merge|with|call)\\s",
            Pattern.DOTALL);

    // Every repetition is possessive, so that a statement of any length needs no stack.
    private static final Pattern TOKEN = Pattern.compile(
            "(`[^`]*+`|\"[^\"]*+\"|[\\p{L}_$:@][\\p{L}\\p{N}_$]*+)"
                    + "|'(?:[^'\\\\]++|\\\\.?|'')*+'?"
                    + "|(?:(?<=[=(,<>\\s])-)?(?:0[xX]\\p{XDigit}++|\\d++(?:\\.\\d++)?+(?:[eE][-+]?\\d++)?+)(?![\\p{L}\\p{N}_])"
                    + "|(\\d[\\p{L}\\p{N}_]*+)"
                    + "|(" + COMMENT + ")",
            Pattern.DOTALL);
    private static final Pattern LIST = Pattern.compile("\\(\\s*+\\?(?:\\s*+,\\s*+\\?)*+\\s*+\\)");
    private static final Pattern ROWS = Pattern.compile("\\(\\?\\)(?:\\s*+,\\s*+\\(\\?\\))++");

    private SqlLiterals() {}

    static boolean isStatement(String name) {
        return STATEMENT.matcher(name).lookingAt();
    }

    static String fold(String statement) {
        String plain = TOKEN.matcher(statement)
                .replaceAll(token ->
                        token.start(1) >= 0 || token.start(2) >= 0 ? "$0" : token.start(3) >= 0 ? "/*?*/" : "?");
        return ROWS.matcher(LIST.matcher(plain).replaceAll("(?)")).replaceAll("(?)");
    }
}
