package io.catamount.common.internal;

/**
 * As much of SQL's grammar as tells a value from a name: what the tokens so far say about the next one. It is a few bits of
 * an int, so that following a statement allocates nothing.
 */
final class SqlContext {
    static final int START = 0;

    // What the last token says.
    private static final int VALUE_NEXT = 1;
    private static final int TABLE_NEXT = 1 << 1;
    private static final int COLUMN_NEXT = 1 << 2;
    private static final int NEXT = VALUE_NEXT | TABLE_NEXT | COLUMN_NEXT;

    // What the clause lists. The top bits count the brackets that are open in it.
    private static final int NAMES = 1 << 3;
    private static final int INSERTED_COLUMNS = 1 << 4;
    private static final int ROWS = 1 << 5;
    private static final int LOGIN = 1 << 6;
    private static final int BRACKET = 1 << 12;
    private static final int CLAUSE = NAMES | INSERTED_COLUMNS | ROWS | LOGIN | -BRACKET;

    // What the statement has shown.
    private static final int VERB = 1 << 7;
    private static final int CERTAIN = 1 << 8;
    private static final int INSERTS = 1 << 9;
    private static final int QUOTES_NAMES = 1 << 10;

    private static final int MAX_SELECT_LIST_BYTES = 1_024;
    private static final KeywordSet KEYWORDS =
            new KeywordSet("select insert replace merge delete update into from join table by"
                    + " returning values value where set having on identified count sum min max avg");
    private static final KeywordSet BEFORE_A_VALUE =
            new KeywordSet("like ilike rlike regexp between and or not when then else"
                    + " escape separator password interval date time timestamp binary");
    private static final KeywordSet COMPARISONS = new KeywordSet("is in not like ilike between");
    private static final KeywordSet FROM = new KeywordSet("from");
    private static final boolean[] OPERATORS = Ascii.anyOf("=<>:|+-*/%~");

    private SqlContext() {}

    static int afterWord(int place, byte[] text, int from, int to) {
        int statement = place & ~(NEXT | CLAUSE);
        int same = place & ~NEXT;
        int certain = (place & VERB) != 0 ? CERTAIN : 0;
        switch (KEYWORDS.find(text, from, to)) {
            case "select":
                return statement | VERB | ((place & INSERTS) != 0 ? VALUE_NEXT : NAMES);
            case "insert":
            case "merge":
            case "delete":
                return statement | VERB;
            case "replace":
                // It is a function too.
                return same | VERB;
            case "update":
                return statement | VERB | NAMES | TABLE_NEXT;
            case "into":
                return statement | INSERTS | INSERTED_COLUMNS | TABLE_NEXT;
            case "from":
            case "join":
            case "table":
                return place >= BRACKET ? same : statement | NAMES | TABLE_NEXT;
            case "by":
                return (place & LOGIN) != 0 ? statement | VALUE_NEXT : statement | NAMES;
            case "returning":
                return statement | NAMES;
            case "values":
            case "value":
                return (place & INSERTS) != 0 && place < BRACKET ? statement | ROWS | certain : same;
            case "where":
            case "set":
                return statement | certain;
            case "having":
            case "on":
                return statement;
            case "identified":
                return statement | LOGIN;
            case "":
                return BEFORE_A_VALUE.has(text, from, to) ? same | VALUE_NEXT : same;
            default:
                return same | COLUMN_NEXT;
        }
    }

    static int afterSign(int place, byte sign) {
        // A backslash outside a string belongs to the JSON that the statement is quoted in.
        if (Ascii.isSpace(sign) || sign == '\\') {
            return place;
        }
        int same = place & ~NEXT;
        if (sign == '(' || sign == '[') {
            return (same + BRACKET) | ((place & (INSERTED_COLUMNS | COLUMN_NEXT)) == 0 ? VALUE_NEXT : 0);
        }
        if (sign == ')' || sign == ']') {
            return place >= BRACKET ? same - BRACKET : same;
        }
        if (sign == ',') {
            boolean names = (place & INSERTED_COLUMNS) != 0 || ((place & NAMES) != 0 && place < BRACKET);
            return names ? same : same | VALUE_NEXT;
        }
        return OPERATORS[sign & 0xFF] ? same | VALUE_NEXT : same;
    }

    static int afterValue(int place) {
        return place & ~NEXT;
    }

    /** No string can be a table or be joined by a dot, so such a name shows what double quotes mean in this statement. */
    static int afterQuotedName(int place, byte[] text, int from, int to, int end) {
        return (place & ~NEXT) | ((place & TABLE_NEXT) != 0 || isQualified(text, from, to, end) ? QUOTES_NAMES : 0);
    }

    static boolean takesValue(int place) {
        return (place & VALUE_NEXT) != 0;
    }

    /** Whether a verb has been followed by {@code values}, {@code set} or {@code where}, as it seldom is in prose. */
    static boolean isInStatement(int place) {
        return (place & CERTAIN) != 0;
    }

    static boolean hasVerb(int place) {
        return (place & VERB) != 0;
    }

    /** Whether the text in double quotes from here to there is a string. The statement goes on to its end. */
    static boolean isString(int place, QuotingDialect dialect, byte[] text, int from, int to, int end) {
        if (dialect != QuotingDialect.UNKNOWN && dialect != QuotingDialect.SQLITE) {
            return dialect == QuotingDialect.MYSQL;
        }
        if (takesValue(place) && text[to - 2] == '\\' && text[from - 1] != '\\') {
            // Only a string has an escaped quote, and what follows that is still within it.
            return true;
        }
        if (!takesValue(place) || isQualified(text, from, to, end)) {
            return false;
        }
        if ((place & ROWS) != 0) {
            return true;
        }
        return ((place & QUOTES_NAMES) == 0 || dialect == QuotingDialect.SQLITE)
                && !isCompared(text, to, end)
                && !((place & NAMES) != 0 && isFromQuotedTable(text, to, Math.min(end, to + MAX_SELECT_LIST_BYTES)));
    }

    private static boolean isQualified(byte[] text, int from, int to, int end) {
        return (from > 0 && text[from - 1] == '.')
                || (to + 1 < end && text[to] == '.' && (text[to + 1] == '"' || Ascii.isLetter(text[to + 1])));
    }

    /** The left side of a comparison or an assignment is a column. */
    private static boolean isCompared(byte[] text, int from, int to) {
        int at = Ascii.endOfSpace(text, from, to);
        return at < to && ("=<>!".indexOf(text[at]) >= 0 || COMPARISONS.has(text, at, Ascii.endOfWord(text, at, to)));
    }

    private static boolean isFromQuotedTable(byte[] text, int from, int to) {
        for (int at = from; at < to; ) {
            int end = Ascii.endOfWord(text, at, to);
            if (FROM.has(text, at, end)) {
                return Ascii.startsWith(text, end, to, " \"");
            }
            at = end + 1;
        }
        return false;
    }
}
