package io.catamount.store.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** Runs statements on one connection. Values are always bound, never spliced into the text. */
record SqlSession(Connection connection) {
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
        int count = 0;
        try (PreparedStatement prepared = connection.prepareStatement(statement);
                ResultSet rows = bind(prepared, values).executeQuery()) {
            for (; rows.next(); count++) {
                visitor.visit(rows);
            }
        }
        return count;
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
