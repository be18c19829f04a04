package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** How a database writes values. They disagree on where a string begins and ends, and a wrong guess leaves one showing. */
public enum QuotingDialect {
    /** What any dialect would take for a value is one. Text in double quotes is judged by its place. */
    UNKNOWN,
    /** A backslash escapes, and double quotes make a string. */
    MYSQL,
    /** A backslash is an ordinary character, except in PostgreSQL's {@code E'…'}, and double quotes make a name. */
    STANDARD,
    /** As the standard, but double quotes make a string wherever they name no column. */
    SQLITE,
    /** Unknown, of a statement that has been through intake: what is still in double quotes is a name. */
    MASKED,
    /** JSON and its like. */
    DOCUMENT;

    // As JDBC's URLs and OpenTelemetry's conventions call them.
    private static final KeywordSet MYSQL_SYSTEMS = new KeywordSet("mysql mariadb oceanbase tidb hive hive2");
    private static final KeywordSet STANDARD_SYSTEMS =
            new KeywordSet("postgresql postgres cockroachdb oracle sqlserver mssql"
                    + " microsoft db2 ibm h2 h2database hsqldb derby trino cassandra");
    private static final KeywordSet DOCUMENT_SYSTEMS = new KeywordSet("mongodb mongo elasticsearch opensearch couchdb");

    /** By the first word of a database system's name, or of a URL. */
    public static QuotingDialect of(byte[] text, int from, int to) {
        int start = Ascii.startsWith(text, from, to, "jdbc:") ? from + "jdbc:".length() : from;
        int end = Ascii.endOfWord(text, start, to);
        if (MYSQL_SYSTEMS.has(text, start, end)) {
            return MYSQL;
        }
        if (STANDARD_SYSTEMS.has(text, start, end)) {
            return STANDARD;
        }
        if (DOCUMENT_SYSTEMS.has(text, start, end)) {
            return DOCUMENT;
        }
        return Ascii.startsWith(text, start, end, "sqlite") ? SQLITE : UNKNOWN;
    }

    public static QuotingDialect of(String system) {
        byte[] text = system.getBytes(UTF_8);
        return of(text, 0, text.length);
    }

    /** By the system that a span's attributes name. */
    public static QuotingDialect ofAttributes(Map<String, Object> attributes) {
        return of(attributes
                .getOrDefault("db.system.name", attributes.getOrDefault("db.system", ""))
                .toString());
    }
}
