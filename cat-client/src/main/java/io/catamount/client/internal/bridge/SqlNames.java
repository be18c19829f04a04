package io.catamount.client.internal.bridge;

import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import java.util.regex.Pattern;

/** Gives the integrations cat-common's parsing of statements and addresses, which is relocated inside this jar. */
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
        return SPACE.matcher(SqlLiterals.fold(start, QuotingDialect.of(system)))
                .replaceAll(" ")
                .trim();
    }

    public static String withoutLogin(String url) {
        return AddressCredentials.without(url);
    }
}
