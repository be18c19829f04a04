package io.catamount.store.internal.sql;

import static io.catamount.store.internal.sql.TextColumns.bytes;
import static io.catamount.store.internal.sql.TextColumns.hash;
import static io.catamount.store.internal.sql.TextColumns.text;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** The statements on {@code cat_domain}, which has each domain's last hour with data. */
record DomainTable(SqlSession sql) {
    Map<String, Long> all() throws SQLException {
        Map<String, Long> domains = new HashMap<>();
        sql.query(row -> domains.put(text(row, 1), row.getLong(2)), "SELECT name, last_hour FROM cat_domain");
        return domains;
    }

    void upsert(String name, long hourMillis) throws SQLException {
        byte[] id = hash(name);
        long last =
                sql.number("SELECT last_hour FROM cat_domain WHERE id = ?", id).orElse(Long.MIN_VALUE);
        sql.update("DELETE FROM cat_domain WHERE id = ?", id);
        sql.update("INSERT INTO cat_domain VALUES (?, ?, ?)", id, bytes(name), Math.max(last, hourMillis));
    }

    void delete(String name, long lastHourMillis) throws SQLException {
        sql.update("DELETE FROM cat_domain WHERE id = ? AND last_hour = ?", hash(name), lastHourMillis);
    }

    int expire(long beforeMillis) throws SQLException {
        return sql.update("DELETE FROM cat_domain WHERE last_hour < ?", beforeMillis);
    }
}
