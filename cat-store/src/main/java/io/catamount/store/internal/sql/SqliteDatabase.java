package io.catamount.store.internal.sql;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.sqlite.SQLiteConfig;

/** The connections to one SQLite file: one that writes, and a few that read beside it. Safe for any thread. */
final class SqliteDatabase implements SqlDatabase {
    private static final int BUSY_MILLIS = 10_000;
    private static final int JOURNAL_BYTES = 4 << 20;
    private static final int VACUUM_PAGES = 1_000;

    private final Path file;
    private final Connection writer;
    private final Deque<SqlSession> idleReaders = new ArrayDeque<>();
    private boolean closed;

    /** Opens the file, and applies the schema migrations that it lacks. */
    SqliteDatabase(Path file) throws IOException {
        this.file = file;
        SqliteLibrary.load();
        try {
            writer = connect();
        } catch (SQLException e) {
            throw new IOException("cannot open " + file + ": " + e.getMessage(), e);
        }
        try {
            migrate();
        } catch (SQLException | StoreException e) {
            close();
            throw new IOException("cannot open " + file + ": " + e.getMessage(), e);
        } catch (NewerFormatException e) {
            close();
            throw e;
        }
    }

    private void migrate() throws SQLException, NewerFormatException {
        SqlSession sql = new SqlSession(writer);
        int format = (int) sql.number("PRAGMA user_version").orElse(0);
        if (format > SqlSchema.FORMAT) {
            throw new NewerFormatException(file, format, SqlSchema.FORMAT);
        }
        if (format == 0) {
            // Only before the first table can a file be told to give its free pages back.
            sql.script("PRAGMA auto_vacuum = INCREMENTAL");
        }
        sql.script(
                "PRAGMA secure_delete = FAST; PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = " + JOURNAL_BYTES);
        for (int step = format + 1; step <= SqlSchema.FORMAT; step++) {
            String script = String.join(";", SqlSchema.statements("sqlite", step)) + "; PRAGMA user_version = " + step;
            write(transaction -> transaction.script(script));
        }
    }

    private Connection connect() throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        // The log drops what a checkpoint covers, so a commit must survive a power cut.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    @Override
    public String label() {
        return file.toString();
    }

    @Override
    public <T> T write(Work<T> work) {
        synchronized (writer) {
            SqlSession sql = new SqlSession(writer);
            try {
                sql.script("BEGIN IMMEDIATE");
                T result = work.run(sql);
                sql.script("COMMIT");
                return result;
            } catch (SQLException e) {
                rollBack(sql, e);
                throw failure(e);
            } catch (RuntimeException | Error e) {
                rollBack(sql, e);
                throw e;
            }
        }
    }

    private static void rollBack(SqlSession sql, Throwable cause) {
        try {
            sql.script("ROLLBACK");
        } catch (SQLException alreadyUndone) {
            cause.addSuppressed(alreadyUndone);
        }
    }

    @Override
    public <T> T snapshot(Work<T> work) {
        return read(sql -> {
            sql.script("BEGIN");
            try {
                return work.run(sql);
            } finally {
                sql.script("ROLLBACK");
            }
        });
    }

    @Override
    public <T> T read(Work<T> work) {
        try {
            SqlSession reader = borrowReader();
            try {
                return work.run(reader);
            } finally {
                giveBack(reader);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private synchronized SqlSession borrowReader() throws SQLException {
        if (closed) {
            throw new SQLException("it is closed");
        }
        SqlSession idle = idleReaders.poll();
        return idle != null ? idle : SqlSession.keepingQueries(connect());
    }

    private synchronized void giveBack(SqlSession reader) throws SQLException {
        if (closed) {
            reader.connection.close();
        } else {
            idleReaders.push(reader);
        }
    }

    /** Freed pages leave the disk only when the journal is folded into the file, which an idle database never does. */
    @Override
    public void shrink() {
        // A little at a time, so that checkpoints get their turn.
        for (long free = read(sql -> sql.number("PRAGMA freelist_count")).orElse(0); free > 0; free -= VACUUM_PAGES) {
            write(sql -> sql.script("PRAGMA incremental_vacuum(" + VACUUM_PAGES + ")"));
        }
        synchronized (writer) {
            try {
                new SqlSession(writer).script("PRAGMA wal_checkpoint(TRUNCATE)");
            } catch (SQLException e) {
                throw failure(e);
            }
        }
    }

    @Override
    public void shrinkIfSparse() {
        if (read(sql -> {
            long free = sql.number("PRAGMA freelist_count").orElse(0);
            return free > VACUUM_PAGES && free > sql.number("PRAGMA page_count").orElse(0) / 32;
        })) {
            shrink();
        }
    }

    @Override
    public long diskBytes() {
        return file.toFile().length() + Path.of(file + "-wal").toFile().length();
    }

    private StoreException failure(SQLException cause) {
        return new StoreException(file + ": " + cause.getMessage(), cause);
    }

    @Override
    public synchronized void close() {
        closed = true;
        synchronized (writer) {
            try (writer) {
                while (!idleReaders.isEmpty()) {
                    idleReaders.pop().connection.close();
                }
            } catch (SQLException e) {
                throw failure(e);
            }
        }
    }
}
