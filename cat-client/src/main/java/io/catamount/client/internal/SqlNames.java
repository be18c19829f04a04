package io.catamount.client.internal;

import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.internal.SqlLiterals.Quoting;
import java.util.regex.Pattern;

/** Gives integrations the server's own folding of statements, which is relocated inside this jar. This is no API. */
public final class SqlNames {
    private static final int MAX_STATEMENT_CHARS = 64 << 10;
    private static final Pattern SPACE = Pattern.compile("\\s++");

    private SqlNames() {}

    /**
     * The statement on one line, without its literals.
     *
     * @param system the database's name in a JDBC URL, such as {@code mysql}
     */
    public static String of(String statement, String system) {
        String start = statement.substring(0, Math.min(statement.length(), MAX_STATEMENT_CHARS));
        return SPACE.matcher(SqlLiterals.fold(start, quotingOf(system)))
                .replaceAll(" ")
                .trim();
    }

    private static Quoting quotingOf(String system) {
        switch (system) {
            case "mysql":
            case "mariadb":
            case "oceanbase":
            case "hive2":
                return Quoting.MYSQL;
            case "postgresql":
            case "oracle":
            case "sqlserver":
            case "db2":
            case "h2":
            case "hsqldb":
            case "derby":
            case "sqlite":
                return Quoting.STANDARD;
            default:
                return Quoting.UNKNOWN;
        }
    }
}
