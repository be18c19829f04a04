package io.catamount.store.internal.sql;

import static io.catamount.store.internal.sql.TextColumns.bytes;
import static io.catamount.store.internal.sql.TextColumns.text;

import io.catamount.consumer.store.Lease;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The statements on {@code cat_lease}. */
record LeaseTable(SqlSession sql) {
    Lease claim(String name) throws SQLException {
        if (sql.update("UPDATE cat_lease SET fence = fence + 1 WHERE name = ?", bytes(name)) == 0) {
            insert(new Lease(name, 1, 0, new byte[0]));
        }
        return read("name = ?", bytes(name)).get(0);
    }

    void insert(Lease lease) throws SQLException {
        sql.update(
                "INSERT INTO cat_lease VALUES (?, ?, ?, ?)",
                bytes(lease.name()),
                lease.fence(),
                lease.sequence(),
                lease.state());
    }

    /** See {@link Lease#follows}. */
    boolean isDue(Lease next) throws SQLException {
        List<Lease> stored = read("name = ?", bytes(next.name()));
        return next.follows(stored.isEmpty() ? null : stored.get(0));
    }

    void advance(Lease next) throws SQLException {
        sql.update(
                "UPDATE cat_lease SET commits = ?, state = ? WHERE name = ?",
                next.sequence(),
                next.state(),
                bytes(next.name()));
    }

    List<Lease> startingWith(String prefix) throws SQLException {
        byte[] beyond = Arrays.copyOf(bytes(prefix), bytes(prefix).length + 1);
        // No UTF-8 text has this byte.
        beyond[beyond.length - 1] = (byte) 0xFF;
        return read("name >= ? AND name < ?", bytes(prefix), beyond);
    }

    private List<Lease> read(String condition, Object... values) throws SQLException {
        List<Lease> leases = new ArrayList<>();
        sql.query(
                row -> leases.add(new Lease(text(row, 1), row.getLong(2), row.getLong(3), row.getBytes(4))),
                "SELECT name, fence, commits, state FROM cat_lease WHERE " + condition,
                values);
        return leases;
    }
}
