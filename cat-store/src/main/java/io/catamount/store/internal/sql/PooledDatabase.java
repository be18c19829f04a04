package io.catamount.store.internal.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.StoreUrl;
import io.catamount.store.internal.health.StoreCircuitBreaker;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A pool of connections to PostgreSQL, MySQL or MariaDB. */
final class PooledDatabase implements SqlDatabase {
    private static final int MAX_CONNECTIONS = 12;
    private static final long BORROW_TIMEOUT_MILLIS = 4_000;
    private static final int NETWORK_TIMEOUT_MILLIS = 30_000;
    private static final long KEEP_ALIVE_MILLIS = 30_000;

    private final String label;
    private final SqlDialect dialect;
    private final HikariDataSource pool;
    private final StoreCircuitBreaker breaker;

    /** Connects, and applies the schema migrations that the database lacks. */
    PooledDatabase(StoreUrl url) throws IOException {
        label = url.toString();
        dialect = url.text().startsWith("jdbc:postgresql:") ? SqlDialect.POSTGRESQL : SqlDialect.MYSQL;
        breaker = new StoreCircuitBreaker(label);
        HikariConfig config = new HikariConfig();
        config.setPoolName("store");
        config.setDriverClassName(dialect.driver);
        // MariaDB's driver speaks to both, but takes only its own scheme.
        config.setJdbcUrl(url.text().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"));
        config.setMaximumPoolSize(MAX_CONNECTIONS);
        config.setMinimumIdle(2);
        config.setConnectionTimeout(BORROW_TIMEOUT_MILLIS);
        config.setValidationTimeout(BORROW_TIMEOUT_MILLIS / 2);
        config.setKeepaliveTime(KEEP_ALIVE_MILLIS);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        config.setConnectionInitSql(dialect.shortIdleTimeout);
        try {
            pool = new HikariDataSource(config);
        } catch (RuntimeException e) {
            // The pool's own message may quote the URL, with its password.
            throw new IOException("cannot open the store " + label + ": "
                    + (e.getCause() instanceof SQLException cause
                            ? url.withoutSecrets(String.valueOf(cause.getMessage()))
                            : "the driver does not accept its URL"));
        }
        try {
            int format = withSessionReset(this::migrate);
            if (format > SqlSchema.FORMAT) {
                throw new NewerFormatException("the store " + label, format, SqlSchema.FORMAT);
            }
        } catch (IOException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Returns the format that it found. MySQL cannot roll back half a migration, so each must be idempotent. */
    private int migrate(SqlSession sql) throws SQLException {
        sql.query(row -> {}, dialect.lockSchema);
        sql.script("CREATE TABLE IF NOT EXISTS cat_format (version INTEGER PRIMARY KEY)");
        int format = (int) sql.number("SELECT max(version) FROM cat_format").orElse(0);
        sql.connection.setAutoCommit(false);
        for (int step = format + 1; step <= SqlSchema.FORMAT; step++) {
            for (String statement : SqlSchema.statements(dialect.name().toLowerCase(Locale.ROOT), step)) {
                sql.script(statement);
            }
            sql.update("INSERT INTO cat_format VALUES (?)", step);
            sql.connection.commit();
        }
        return format;
    }

    @Override
    public String label() {
        return label;
    }

    /** The pool rolls back what is not committed. */
    @Override
    public <T> T write(Work<T> work) {
        return read(sql -> {
            sql.connection.setAutoCommit(false);
            T result = work.run(sql);
            sql.connection.commit();
            return result;
        });
    }

    @Override
    public <T> T read(Work<T> work) {
        breaker.admit();
        try (Connection connection = pool.getConnection()) {
            breaker.answered();
            connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
            return work.run(new SqlSession(connection));
        } catch (SQLException e) {
            // The standard's class for connections, and PostgreSQL's for a server that is going down.
            boolean connectionLost = e instanceof SQLTransientConnectionException
                    || String.valueOf(e.getSQLState()).matches("08.*|57P.*");
            if (connectionLost) {
                throw breaker.connectionLost(e);
            }
            breaker.answered();
            if (isReadOnly(e)) {
                // Pooled sessions stay read-only after a failover, while new ones reach the primary.
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            // After its first line, a message may quote the statement's values.
            throw new StoreException("the store " + label + " failed: " + firstLine(e), null);
        } finally {
            breaker.leave();
        }
    }

    /** The standard's state, and MySQL's codes for a server that runs with read_only or innodb_read_only. */
    private static boolean isReadOnly(SQLException failure) {
        return "25006".equals(failure.getSQLState()) || Set.of(1290, 1836, 1874).contains(failure.getErrorCode());
    }

    private static String firstLine(SQLException failure) {
        return String.valueOf(Objects.requireNonNullElse(failure.getNextException(), failure)
                        .getMessage())
                .lines()
                .findFirst()
                .orElse("");
    }

    @Override
    public <T> T snapshot(Work<T> work) {
        return withSessionReset(sql -> {
            sql.script(dialect.longIdleTimeout);
            sql.connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            sql.connection.setAutoCommit(false);
            return work.run(sql);
        });
    }

    /** For work that changes its session's settings, which are reset afterwards. */
    private <T> T withSessionReset(Work<T> work) {
        return read(sql -> {
            try (SessionReset reset = () -> resetSession(sql)) {
                return work.run(sql);
            }
        });
    }

    private interface SessionReset extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private void resetSession(SqlSession sql) throws SQLException {
        if (!sql.connection.getAutoCommit()) {
            sql.connection.rollback();
            sql.connection.setAutoCommit(true);
        }
        sql.script(dialect.shortIdleTimeout);
        sql.query(row -> {}, dialect.unlockSchema);
    }

    @Override
    public Optional<String> problem() {
        return breaker.problem();
    }

    @Override
    public void close() {
        pool.close();
    }
}
