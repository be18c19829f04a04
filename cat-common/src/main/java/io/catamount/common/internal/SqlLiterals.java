package io.catamount.common.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces the strings, numbers and comments in a statement with {@code ?}, and a list of values with one. */
public final class SqlLiterals {
    /** Tools put a request's own ids there, and an apostrophe in one opens no string. */
    private static final String COMMENT = "/\\*.*?(?:\\*/|\\z)|--\\s[^\\n]*+";

    private static final String QUOTED_NAME = "`[^`]*+`|\"[^\"]*+\"";
    private static final String ESCAPED_STRING = "'(?:[^'\\\\]++|\\\\.?|'')*+'?";
    private static final String DOLLAR_STRING = "\\$(?<tag>(?:[\\p{L}_]\\w*+)?)\\$.*?(?:\\$\\k<tag>\\$|\\z)";
    private static final String ORACLE_STRING = "[nN]?[qQ]'(?:\\[.*?(?:]'|\\z)|\\{.*?(?:}'|\\z)|\\(.*?(?:\\)'|\\z)"
            + "|<.*?(?:>'|\\z)|(?<mark>[!#|~^]).*?(?:\\k<mark>'|\\z))";

    private static final Pattern STATEMENT = Pattern.compile(
            "(?:[\\s(]++|" + COMMENT + ")*+(?i:select|insert|update|delete|replace|merge|with|call)\\s",
            Pattern.DOTALL);
    private static final Pattern LIST = Pattern.compile("\\(\\s*+\\?(?:\\s*+,\\s*+\\?)*+\\s*+\\)");
    private static final Pattern ROWS = Pattern.compile("\\(\\?\\)(?:\\s*+,\\s*+\\(\\?\\))++");

    /** Databases disagree on where a string begins and ends, and a wrong guess leaves one in the name. */
    public enum Quoting {
        UNKNOWN(ESCAPED_STRING + "|" + DOLLAR_STRING, QUOTED_NAME),
        /** A backslash escapes, and double quotes make a string. */
        MYSQL(ESCAPED_STRING + "|\"(?:[^\"\\\\]++|\\\\.?|\"\")*+\"?", "`[^`]*+`"),
        /** A backslash is an ordinary character, except in PostgreSQL's {@code E'…'}. */
        STANDARD("'(?:[^']++|'')*+'?|[eE]" + ESCAPED_STRING + "|" + DOLLAR_STRING + "|" + ORACLE_STRING, QUOTED_NAME);

        @SuppressWarnings("Immutable") // A pattern is.
        private final Pattern token;

        // Every repetition is possessive or of one character, so that a statement of any length needs no stack.
        Quoting(String string, String quotedName) {
            token = Pattern.compile(
                    string
                            + "|(?:(?<=[=(,<>\\s])-)?(?:0[xX]\\p{XDigit}++|\\d++(?:\\.\\d++)?+(?:[eE][-+]?\\d++)?+)(?![\\p{L}\\p{N}_])"
                            + "|(?<word>" + quotedName + "|[\\p{L}\\p{N}_$:@][\\p{L}\\p{N}_$]*+)"
                            + "|(?<comment>" + COMMENT + ")",
                    Pattern.DOTALL);
        }
    }

    private SqlLiterals() {}

    public static boolean isStatement(String name) {
        return STATEMENT.matcher(name).lookingAt();
    }

    public static String fold(String statement) {
        return fold(statement, Quoting.UNKNOWN);
    }

    public static String fold(String statement, Quoting quoting) {
        StringBuilder plain = new StringBuilder();
        int copied = 0;
        for (Matcher token = quoting.token.matcher(statement); token.find(); ) {
            if (token.start("word") < 0) {
                plain.append(statement, copied, token.start()).append(token.start("comment") < 0 ? "?" : "/*?*/");
                copied = token.end();
            }
        }
        plain.append(statement, copied, statement.length());
        return ROWS.matcher(LIST.matcher(plain).replaceAll("(?)")).replaceAll("(?)");
    }
}
