package io.catamount.store.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection. Values are always bound, never spliced into the text. */
final class SqlSession {
    final Connection connection;

    /** Null where the driver keeps statements itself. */
    private final @Nullable Map<String, PreparedStatement> idleQueries;

    SqlSession(Connection connection) {
        this(connection, null);
    }

    private SqlSession(Connection connection, @Nullable Map<String, PreparedStatement> idleQueries) {
        this.connection = connection;
        this.idleQueries = idleQueries;
    }

    /** SQLite takes longer to prepare a query than to run it. They end with the connection. */
    static SqlSession keepingQueries(Connection connection) {
        return new SqlSession(connection, new HashMap<>());
    }

    /** Takes the current row of a result. */
    interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** Runs statements that have no parameters, each to its end. */
    int script(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(statements);
        }
    }

    /** Returns the number of rows changed. */
    int update(String statement, Object... values) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            return bind(prepared, values).executeUpdate();
        }
    }

    <T> void updateEach(String statement, Collection<T> items, Function<T, Object[]> values) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (T item : items) {
                bind(prepared, values.apply(item)).addBatch();
            }
            prepared.executeBatch();
        }
    }

    /** Returns the number of rows visited. */
    int query(RowVisitor visitor, String statement, Object... values) throws SQLException {
        PreparedStatement idle = idleQueries == null ? null : idleQueries.remove(statement);
        PreparedStatement prepared = idle != null ? idle : connection.prepareStatement(statement);
        boolean kept = false;
        try {
            int count = 0;
            try (ResultSet rows = bind(prepared, values).executeQuery()) {
                for (; rows.next(); count++) {
                    visitor.visit(rows);
                }
            }
            kept = idleQueries != null && idleQueries.putIfAbsent(statement, prepared) == null;
            return count;
        } finally {
            if (!kept) {
                prepared.close();
            }
        }
    }

    /** The first column of the first row. */
    OptionalLong number(String statement, Object... values) throws SQLException {
        List<Long> numbers = new ArrayList<>();
        query(row -> numbers.add(row.getLong(1)), statement, values);
        return numbers.stream().mapToLong(Long::longValue).findFirst();
    }

    private static PreparedStatement bind(PreparedStatement prepared, Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            prepared.setObject(i + 1, values[i]);
        }
        return prepared;
    }
}
