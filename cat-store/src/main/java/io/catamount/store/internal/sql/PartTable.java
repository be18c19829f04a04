package io.catamount.store.internal.sql;

import static io.catamount.store.internal.sql.TextColumns.bytes;
import static io.catamount.store.internal.sql.TextColumns.hash;
import static io.catamount.store.internal.sql.TextColumns.text;

import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.store.internal.StoreItem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The statements on {@code cat_part}. */
record PartTable(SqlSession sql) {
    private static final int DELETED_AT_ONCE = 500;
    private static final int EXPORTED_AT_ONCE = 100;
    private static final String SLICE_COLUMNS = "analyzer, domain_name, resolution, view_name, start_millis";

    void insert(List<StoreItem.OfPart> parts) throws SQLException {
        sql.updateEach(
                "INSERT INTO cat_part (id, series, " + SLICE_COLUMNS
                        + ", merged, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                parts,
                item -> {
                    SliceKey key = item.part().key();
                    return new Object[] {
                        item.part().id(),
                        hash(key.series()),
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

    int read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) throws SQLException {
        return readRange(
                "id, start_millis, content",
                first,
                toMillis,
                row -> visitor.accept(new ReportPart(row.getLong(1), first.at(row.getLong(2)), row.getBytes(3))));
    }

    int index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) throws SQLException {
        return readRange("start_millis, id", first, toMillis, row -> visitor.accept(row.getLong(1), row.getLong(2)));
    }

    private int readRange(String columns, SliceKey first, long toMillis, SqlSession.RowVisitor reader)
            throws SQLException {
        return sql.query(
                reader,
                "SELECT " + columns
                        + " FROM cat_part WHERE series = ? AND start_millis >= ? AND start_millis < ? ORDER BY start_millis, id",
                hash(first.series()),
                first.startMillis(),
                toMillis);
    }

    Map<SliceKey, Integer> unmerged(String analyzer) throws SQLException {
        Map<SliceKey, Integer> slices = new HashMap<>();
        sql.query(
                row -> slices.merge(sliceOf(row), 1, Integer::sum),
                "SELECT " + SLICE_COLUMNS + " FROM cat_part WHERE merged = 0 AND analyzer = ?",
                bytes(analyzer));
        return slices;
    }

    OptionalLong oldest(Resolution resolution) throws SQLException {
        return sql.number(
                "SELECT start_millis FROM cat_part WHERE resolution = ? ORDER BY start_millis LIMIT 1",
                resolution.name());
    }

    /** Returns how many of them there were. */
    int delete(List<Long> ids) throws SQLException {
        return updateAll("DELETE FROM cat_part", ids);
    }

    int markMerged(List<Long> ids) throws SQLException {
        return updateAll("UPDATE cat_part SET merged = 1", ids);
    }

    private int updateAll(String statement, List<Long> ids) throws SQLException {
        int changed = 0;
        for (int from = 0; from < ids.size(); from += DELETED_AT_ONCE) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + DELETED_AT_ONCE));
            changed += sql.update(statement + " WHERE id IN (?" + ", ?".repeat(some.size() - 1) + ")", some.toArray());
        }
        return changed;
    }

    /** Returns how many it removed. */
    int expireSome(Resolution resolution, long beforeMillis) throws SQLException {
        List<Long> ids = new ArrayList<>();
        sql.query(
                row -> ids.add(row.getLong(1)),
                "SELECT id FROM cat_part WHERE resolution = ? AND start_millis < ? LIMIT ?",
                resolution.name(),
                beforeMillis,
                DELETED_AT_ONCE);
        return delete(ids);
    }

    /** Page by page, as a driver would otherwise fetch them all into memory. */
    void export(Consumer<StoreItem> visitor) throws SQLException {
        long[] lastId = {Long.MIN_VALUE};
        SqlSession.RowVisitor parts = row -> {
            lastId[0] = row.getLong(6);
            visitor.accept(
                    new StoreItem.OfPart(new ReportPart(lastId[0], sliceOf(row), row.getBytes(8)), row.getInt(7) == 1));
        };
        int rows;
        do {
            rows = sql.query(
                    parts,
                    "SELECT " + SLICE_COLUMNS + ", id, merged, content FROM cat_part WHERE id > ? ORDER BY id LIMIT ?",
                    lastId[0],
                    EXPORTED_AT_ONCE);
        } while (rows > 0);
    }

    private static SliceKey sliceOf(ResultSet row) throws SQLException {
        return new SliceKey(
                text(row, 1), text(row, 2), Resolution.valueOf(row.getString(3)), text(row, 4), row.getLong(5));
    }
}
