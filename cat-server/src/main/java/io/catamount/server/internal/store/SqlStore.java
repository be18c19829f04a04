package io.catamount.server.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store modes {@code file} and {@code db}, in SQL that SQLite, PostgreSQL and MySQL share.
 *
 * <p>Names and texts are kept as bytes and found by their hash, because databases differ in the characters that they take,
 * in which ones they think equal, and in how long a key may be. Whatever reads before it writes takes one lock, as late as
 * it can, so there is no deadlock and no upsert.
 */
public final class SqlStore implements PortableStore {
    /** Expiry goes in small transactions, so that checkpoints get their turn and the journal stays short. */
    private static final int EXPIRY_ROWS = 500;

    private static final int EXPORT_ROWS = 100;
    private static final String SLICE_COLUMNS = "analyzer, domain_name, resolution, view_name, start_millis";

    private final Database database;

    SqlStore(Database database) {
        this.database = database;
    }

    public static SqlStore inFile(Path file) throws IOException {
        return new SqlStore(new SqliteDatabase(file));
    }

    private static void lock(Sql sql) throws SQLException {
        sql.update("UPDATE cat_lock SET id = 1");
    }

    @Override
    public Lease claim(String name) {
        return database.write(sql -> {
            lock(sql);
            if (sql.update("UPDATE cat_lease SET fence = fence + 1 WHERE name = ?", bytes(name)) == 0) {
                insertLease(sql, new Lease(name, 1, 0, new byte[0]));
            }
            return readLeases(sql, "name = ?", bytes(name)).get(0);
        });
    }

    private static void insertLease(Sql sql, Lease lease) throws SQLException {
        sql.update(
                "INSERT INTO cat_lease VALUES (?, ?, ?, ?)",
                bytes(lease.name()),
                lease.fence(),
                lease.sequence(),
                lease.state());
    }

    @Override
    public List<Lease> leases(String prefix) {
        return database.read(sql -> leasesFrom(sql, prefix));
    }

    private static List<Lease> leasesFrom(Sql sql, String prefix) throws SQLException {
        byte[] beyond = Arrays.copyOf(bytes(prefix), bytes(prefix).length + 1);
        // No UTF-8 text has this byte.
        beyond[beyond.length - 1] = (byte) 0xFF;
        return readLeases(sql, "name >= ? AND name < ?", bytes(prefix), beyond);
    }

    private static List<Lease> readLeases(Sql sql, String condition, Object... values) throws SQLException {
        List<Lease> leases = new ArrayList<>();
        sql.query(
                row -> leases.add(new Lease(text(row, 1), row.getLong(2), row.getLong(3), row.getBytes(4))),
                "SELECT name, fence, commits, state FROM cat_lease WHERE " + condition,
                values);
        return leases;
    }

    @Override
    public void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains) {
        try {
            database.write(sql -> {
                requireDue(sql, next.get(0));
                insertParts(
                        sql,
                        parts.stream().map(part -> new Item.OfPart(part, false)).toList());
                Map<String, Long> known = domains.isEmpty() ? Map.of() : readDomains(sql);
                lock(sql);
                for (Lease lease : next) {
                    requireDue(sql, lease);
                    sql.update(
                            "UPDATE cat_lease SET commits = ?, state = ? WHERE name = ?",
                            lease.sequence(),
                            lease.state(),
                            bytes(lease.name()));
                }
                for (Map.Entry<String, Long> domain : domains.entrySet()) {
                    if (domain.getValue() > known.getOrDefault(domain.getKey(), Long.MIN_VALUE)) {
                        noteDomain(sql, domain.getKey(), domain.getValue());
                    }
                }
                return true;
            });
        } catch (CalledOff repeated) {
            // The first attempt did it all.
        }
    }

    private static void requireDue(Sql sql, Lease next) throws SQLException {
        List<Lease> stored = readLeases(sql, "name = ?", bytes(next.name()));
        if (!next.follows(stored.isEmpty() ? null : stored.get(0))) {
            throw new CalledOff();
        }
    }

    private static void noteDomain(Sql sql, String name, long hourMillis) throws SQLException {
        byte[] id = hash(name);
        long last =
                sql.number("SELECT last_hour FROM cat_domain WHERE id = ?", id).orElse(Long.MIN_VALUE);
        sql.update("DELETE FROM cat_domain WHERE id = ?", id);
        sql.update("INSERT INTO cat_domain VALUES (?, ?, ?)", id, bytes(name), Math.max(last, hourMillis));
    }

    private static void insertParts(Sql sql, List<Item.OfPart> parts) throws SQLException {
        sql.updateEach(
                "INSERT INTO cat_part (id, series, " + SLICE_COLUMNS
                        + ", merged, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                parts,
                item -> {
                    SliceKey key = item.part().key();
                    return new Object[] {
                        item.part().id(),
                        series(key),
                        bytes(key.analyzer()),
                        bytes(key.domain()),
                        key.resolution().name(),
                        bytes(key.view()),
                        key.startMillis(),
                        item.merged() ? 1 : 0,
                        item.part().bytes()
                    };
                });
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        readRange(
                "id, start_millis, content",
                first,
                toMillis,
                row -> visitor.accept(new ReportPart(row.getLong(1), first.at(row.getLong(2)), row.getBytes(3))));
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        readRange("start_millis, id", first, toMillis, row -> visitor.accept(row.getLong(1), row.getLong(2)));
    }

    private void readRange(String columns, SliceKey first, long toMillis, Sql.RowVisitor reader) {
        database.read(sql -> sql.query(
                reader,
                "SELECT " + columns
                        + " FROM cat_part WHERE series = ? AND start_millis >= ? AND start_millis < ? ORDER BY start_millis, id",
                series(first),
                first.startMillis(),
                toMillis));
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        Map<SliceKey, Integer> slices = new HashMap<>();
        database.read(sql -> sql.query(
                row -> slices.merge(sliceOf(row), 1, Integer::sum),
                "SELECT " + SLICE_COLUMNS + " FROM cat_part WHERE merged = 0 AND analyzer = ?",
                bytes(analyzer)));
        return slices;
    }

    private static SliceKey sliceOf(ResultSet row) throws SQLException {
        return new SliceKey(
                text(row, 1), text(row, 2), Resolution.valueOf(row.getString(3)), text(row, 4), row.getLong(5));
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        try {
            return database.write(sql -> {
                if (deleteParts(sql, partIds) < partIds.size()) {
                    throw new CalledOff();
                }
                insertParts(sql, List.of(new Item.OfPart(merged, true)));
                return true;
            });
        } catch (CalledOff someWereGone) {
            return false;
        }
    }

    private static int deleteParts(Sql sql, List<Long> ids) throws SQLException {
        int deleted = 0;
        for (int from = 0; from < ids.size(); from += EXPIRY_ROWS) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + EXPIRY_ROWS));
            deleted += sql.update(
                    "DELETE FROM cat_part WHERE id IN (?" + ", ?".repeat(some.size() - 1) + ")", some.toArray());
        }
        return deleted;
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        int removed;
        do {
            removed = database.write(sql -> {
                List<Long> ids = new ArrayList<>();
                sql.query(
                        row -> ids.add(row.getLong(1)),
                        "SELECT id FROM cat_part WHERE resolution = ? AND start_millis < ? LIMIT ?",
                        resolution.name(),
                        beforeMillis,
                        EXPIRY_ROWS);
                return deleteParts(sql, ids);
            });
        } while (removed > 0);
        if (resolution == Resolution.HOUR) {
            database.write(sql -> {
                lock(sql);
                return sql.update("DELETE FROM cat_domain WHERE last_hour < ?", beforeMillis);
            });
        }
        database.shrink();
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        return database.read(sql -> sql.number(
                "SELECT start_millis FROM cat_part WHERE resolution = ? ORDER BY start_millis LIMIT 1",
                resolution.name()));
    }

    @Override
    public Map<String, Long> domains() {
        return database.read(SqlStore::readDomains);
    }

    private static Map<String, Long> readDomains(Sql sql) throws SQLException {
        Map<String, Long> domains = new HashMap<>();
        sql.query(row -> domains.put(text(row, 1), row.getLong(2)), "SELECT name, last_hour FROM cat_domain");
        return domains;
    }

    @Override
    public void put(String collection, String key, String value) {
        database.write(sql -> {
            lock(sql);
            return write(sql, new Document(collection, key, value));
        });
    }

    @Override
    public void delete(String collection, String key) {
        database.write(sql -> {
            lock(sql);
            return write(sql, new Document(collection, key, null));
        });
    }

    @Override
    public boolean writeIf(Document expected, Document next) {
        return database.write(sql -> {
            lock(sql);
            @Nullable String[] found = {null};
            sql.query(
                    row -> found[0] = text(row, 1),
                    "SELECT content FROM cat_document WHERE collection_id = ? AND name_id = ?",
                    hash(expected.collection()),
                    hash(expected.key()));
            return Objects.equals(found[0], expected.value()) && write(sql, next);
        });
    }

    private static boolean write(Sql sql, Document document) throws SQLException {
        byte[] collectionId = hash(document.collection());
        byte[] nameId = hash(document.key());
        sql.update("DELETE FROM cat_document WHERE collection_id = ? AND name_id = ?", collectionId, nameId);
        String value = document.value();
        if (value != null) {
            sql.update(
                    "INSERT INTO cat_document VALUES (?, ?, ?, ?, ?)",
                    collectionId,
                    nameId,
                    bytes(document.collection()),
                    bytes(document.key()),
                    bytes(value));
        }
        return true;
    }

    @Override
    public Map<String, String> list(String collection) {
        Map<String, String> documents = new TreeMap<>();
        database.read(sql -> sql.query(
                row -> documents.put(text(row, 1), text(row, 2)),
                "SELECT name, content FROM cat_document WHERE collection_id = ?",
                hash(collection)));
        return documents;
    }

    @Override
    public void export(Consumer<Item> visitor) {
        database.snapshot(sql -> {
            leasesFrom(sql, "").forEach(lease -> visitor.accept(new Item.OfLease(lease)));
            readDomains(sql).forEach((name, hour) -> visitor.accept(new Item.OfDomain(name, hour)));
            sql.query(
                    row -> visitor.accept(new Item.OfDocument(text(row, 1), text(row, 2), text(row, 3))),
                    "SELECT collection_name, name, content FROM cat_document");
            // Page by page, as a driver would otherwise fetch them all into memory.
            long[] lastId = {Long.MIN_VALUE};
            Sql.RowVisitor parts = row -> {
                lastId[0] = row.getLong(6);
                visitor.accept(
                        new Item.OfPart(new ReportPart(lastId[0], sliceOf(row), row.getBytes(8)), row.getInt(7) == 1));
            };
            int rows;
            do {
                rows = sql.query(
                        parts,
                        "SELECT " + SLICE_COLUMNS
                                + ", id, merged, content FROM cat_part WHERE id > ? ORDER BY id LIMIT ?",
                        lastId[0],
                        EXPORT_ROWS);
            } while (rows > 0);
            return true;
        });
    }

    @Override
    public void load(List<Item> items) {
        database.write(sql -> {
            List<Item.OfPart> parts = new ArrayList<>();
            for (Item item : items) {
                if (item instanceof Item.OfPart part) {
                    parts.add(part);
                } else if (item instanceof Item.OfLease lease) {
                    insertLease(sql, lease.lease());
                } else if (item instanceof Item.OfDomain domain) {
                    noteDomain(sql, domain.name(), domain.lastHourMillis());
                } else if (item instanceof Item.OfDocument document) {
                    write(sql, new Document(document.collection(), document.key(), document.value()));
                }
            }
            insertParts(sql, parts);
            return true;
        });
    }

    @Override
    public void erase() {
        Stream.of(Resolution.values()).forEach(resolution -> expire(resolution, Long.MAX_VALUE));
        database.write(sql -> sql.script("DELETE FROM cat_lease") + sql.script("DELETE FROM cat_document"));
    }

    @Override
    public long diskBytes() {
        return database.diskBytes();
    }

    @Override
    public Optional<String> problem() {
        return database.problem();
    }

    @Override
    public List<String> warnings() {
        return List.of();
    }

    @Override
    public void close() {
        database.close();
    }

    private static byte[] series(SliceKey key) {
        return hash(key.series());
    }

    private static byte[] hash(String text) {
        return hash(bytes(text));
    }

    static byte[] hash(byte[] bytes) {
        try {
            return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(bytes), 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return new String(row.getBytes(column), UTF_8);
    }

    /** Rolls a transaction back where nothing is wrong. */
    private static final class CalledOff extends RuntimeException {
        CalledOff() {
            super(null, null, false, false);
        }
    }
}
