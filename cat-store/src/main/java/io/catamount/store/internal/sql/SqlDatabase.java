package io.catamount.store.internal.sql;

import java.sql.SQLException;
import java.util.Optional;

/** Connections to a database whose schema is up to date. Safe for any thread; failures are {@link StoreException}s. */
interface SqlDatabase extends AutoCloseable {
    /** Work on a connection. */
    interface Work<T> {
        T run(SqlSession sql) throws SQLException;
    }

    /** Where it is, without secrets. */
    String label();

    /** Runs the work as one transaction. */
    <T> T write(Work<T> work);

    /** Each statement sees one moment. */
    <T> T read(Work<T> work);

    /** All of the work sees the same moment, and it may be slow. */
    <T> T snapshot(Work<T> work);

    /** Returns the space of deleted rows to the file system, unless the database does that itself. */
    default void shrink() {}

    /** The same, if that space has become a fair share of the whole. */
    default void shrinkIfSparse() {}

    default long diskBytes() {
        return 0;
    }

    default Optional<String> problem() {
        return Optional.empty();
    }

    @Override
    void close();
}
