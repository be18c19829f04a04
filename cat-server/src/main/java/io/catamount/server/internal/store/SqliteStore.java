package io.catamount.server.internal.store;

import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The {@code file} store mode: one SQLite database in the data directory. */
public final class SqliteStore implements Store {
    /** Add a step to change the schema. A released step is never edited. */
    private static final List<List<String>> MIGRATIONS = List.of(List.of(
            """
            CREATE TABLE analyzer (
              name TEXT PRIMARY KEY, fence INTEGER NOT NULL, sequence INTEGER NOT NULL, state BLOB NOT NULL)""",
            """
            CREATE TABLE report_part (
              id INTEGER PRIMARY KEY, analyzer TEXT NOT NULL, domain TEXT NOT NULL, resolution TEXT NOT NULL,
              view TEXT NOT NULL, start INTEGER NOT NULL, merged INTEGER NOT NULL, bytes BLOB NOT NULL)""",
            "CREATE INDEX part_by_slice ON report_part (analyzer, domain, resolution, view, start)",
            "CREATE INDEX part_by_age ON report_part (resolution, start)",
            "CREATE INDEX part_unmerged ON report_part (analyzer, domain, resolution, view, start) WHERE merged = 0",
            "CREATE TABLE domain (name TEXT PRIMARY KEY, last_hour INTEGER NOT NULL)",
            """
            CREATE TABLE document (
              collection TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (collection, key))"""));

    /** Expiry goes in small transactions, so that checkpoints get their turn and the journal stays short. */
    private static final int EXPIRY_ROWS = 500;

    private final SqliteDatabase database;

    public SqliteStore(Path file) throws IOException {
        database = new SqliteDatabase(file, MIGRATIONS);
    }

    @Override
    public Lease claim(String analyzer) {
        return database.write(sql -> {
            sql.update(
                    "INSERT INTO analyzer VALUES (?, 1, 0, x'') ON CONFLICT DO UPDATE SET fence = fence + 1", analyzer);
            return leaseOf(sql, analyzer);
        });
    }

    private static Lease leaseOf(Sql sql, String analyzer) throws SQLException {
        List<Lease> leases = new ArrayList<>();
        sql.query(
                row -> leases.add(new Lease(analyzer, row.getLong(1), row.getLong(2), row.getBytes(3))),
                "SELECT fence, sequence, state FROM analyzer WHERE name = ?",
                analyzer);
        return leases.get(0);
    }

    @Override
    public void commit(Lease lease, long sequence, byte[] state, List<ReportPart> parts, Map<String, Long> domains) {
        database.write(sql -> {
            Lease current = leaseOf(sql, lease.analyzer());
            if (current.fence() != lease.fence()) {
                throw new FencedException(lease);
            }
            if (sequence <= current.sequence()) {
                return 0;
            }
            insert(sql, parts, false);
            sql.updateEach(
                    "INSERT INTO domain VALUES (?, ?) ON CONFLICT DO UPDATE SET last_hour = excluded.last_hour"
                            + " WHERE excluded.last_hour > last_hour",
                    domains.entrySet(),
                    domain -> new Object[] {domain.getKey(), domain.getValue()});
            return sql.update(
                    "UPDATE analyzer SET sequence = ?, state = ? WHERE name = ?", sequence, state, lease.analyzer());
        });
    }

    private static void insert(Sql sql, List<ReportPart> parts, boolean merged) throws SQLException {
        sql.updateEach("INSERT INTO report_part VALUES (?, ?, ?, ?, ?, ?, ?, ?)", parts, part -> {
            SliceKey key = part.key();
            return new Object[] {
                part.id(),
                key.analyzer(),
                key.domain(),
                key.resolution().name(),
                key.view(),
                key.startMillis(),
                merged,
                part.bytes()
            };
        });
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        readRange(
                "id, start, bytes",
                first,
                toMillis,
                row -> visitor.accept(new ReportPart(
                        row.getLong(1),
                        new SliceKey(
                                first.analyzer(), first.domain(), first.resolution(), first.view(), row.getLong(2)),
                        row.getBytes(3))));
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        readRange("start, id", first, toMillis, row -> visitor.accept(row.getLong(1), row.getLong(2)));
    }

    private void readRange(String columns, SliceKey first, long toMillis, Sql.RowVisitor reader) {
        database.read(sql -> sql.query(
                reader,
                "SELECT " + columns + " FROM report_part INDEXED BY part_by_slice WHERE analyzer = ? AND domain = ?"
                        + " AND resolution = ? AND view = ? AND start >= ? AND start < ? ORDER BY start, id",
                first.analyzer(),
                first.domain(),
                first.resolution().name(),
                first.view(),
                first.startMillis(),
                toMillis));
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        Map<SliceKey, Integer> slices = new HashMap<>();
        database.read(sql -> sql.query(
                row -> slices.put(
                        new SliceKey(
                                analyzer,
                                row.getString(1),
                                Resolution.valueOf(row.getString(2)),
                                row.getString(3),
                                row.getLong(4)),
                        row.getInt(5)),
                "SELECT domain, resolution, view, start, count(*) FROM report_part INDEXED BY part_unmerged"
                        + " WHERE analyzer = ? AND merged = 0 GROUP BY domain, resolution, view, start",
                analyzer));
        return slices;
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        return database.write(sql -> {
            for (long id : partIds) {
                if (sql.number("SELECT 1 FROM report_part WHERE id = ?", id).isEmpty()) {
                    return false;
                }
            }
            sql.updateEach("DELETE FROM report_part WHERE id = ?", partIds, id -> new Object[] {id});
            insert(sql, List.of(merged), true);
            return true;
        });
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        int removed;
        do {
            removed = database.write(sql -> {
                int rows = sql.update(
                        "DELETE FROM report_part WHERE id IN"
                                + " (SELECT id FROM report_part WHERE resolution = ? AND start < ? LIMIT ?)",
                        resolution.name(),
                        beforeMillis,
                        EXPIRY_ROWS);
                sql.script("PRAGMA incremental_vacuum");
                return rows;
            });
        } while (removed == EXPIRY_ROWS);
        if (resolution == Resolution.HOUR) {
            database.write(sql -> sql.update("DELETE FROM domain WHERE last_hour < ?", beforeMillis));
        }
        database.shrink();
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        return database.read(sql -> sql.number(
                "SELECT start FROM report_part WHERE resolution = ? ORDER BY start LIMIT 1", resolution.name()));
    }

    @Override
    public Map<String, Long> domains() {
        Map<String, Long> domains = new HashMap<>();
        database.read(sql ->
                sql.query(row -> domains.put(row.getString(1), row.getLong(2)), "SELECT name, last_hour FROM domain"));
        return domains;
    }

    @Override
    public void put(String collection, String key, String value) {
        database.write(sql -> sql.update("INSERT OR REPLACE INTO document VALUES (?, ?, ?)", collection, key, value));
    }

    @Override
    public void delete(String collection, String key) {
        database.write(sql -> sql.update("DELETE FROM document WHERE collection = ? AND key = ?", collection, key));
    }

    @Override
    public Map<String, String> list(String collection) {
        Map<String, String> documents = new TreeMap<>();
        database.read(sql -> sql.query(
                row -> documents.put(row.getString(1), row.getString(2)),
                "SELECT key, value FROM document WHERE collection = ?",
                collection));
        return documents;
    }

    @Override
    public long diskBytes() {
        return database.diskBytes();
    }

    @Override
    public void close() {
        database.close();
    }
}
