package io.catamount.store.internal.sql;

import static io.catamount.store.internal.sql.TextColumns.bytes;
import static io.catamount.store.internal.sql.TextColumns.hash;
import static io.catamount.store.internal.sql.TextColumns.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.store.internal.StoreItem;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements on {@code cat_part}. */
record PartTable(SqlSession sql) {
    private static final int NAMED_AT_ONCE = 500;
    private static final int EXPORTED_AT_ONCE = 100;

    /** Most minutes are in two checkpoints, which each add a part of the domain's own, and perhaps one of copies from others. */
    private static final int FEW_PARTS = 4;

    private static final String SLICE_COLUMNS = "analyzer, domain_name, resolution, view_name, start_millis";

    /** Inserts a commit's parts. Those of a minute that still has only a few count as merged. */
    void add(List<ReportPart> parts) throws SQLException {
        for (List<ReportPart> some : inBatches(parts)) {
            Map<SliceKey, Integer> counts = new HashMap<>();
            some.stream()
                    .map(ReportPart::key)
                    .filter(key -> key.resolution() == Resolution.MINUTE)
                    .forEach(key -> counts.merge(key, 1, Integer::sum));
            for (List<SliceKey> ofMinute : counts.keySet().stream()
                    .collect(groupingBy(SliceKey::startMillis))
                    .values()) {
                addStoredParts(ofMinute, counts);
            }
            insert(some.stream()
                    .map(part ->
                            new StoreItem.OfPart(part, counts.getOrDefault(part.key(), Integer.MAX_VALUE) <= FEW_PARTS))
                    .toList());
        }
    }

    private void addStoredParts(List<SliceKey> ofOneMinute, Map<SliceKey, Integer> counts) throws SQLException {
        Map<ByteBuffer, SliceKey> bySeries = ofOneMinute.stream()
                .collect(toMap(key -> ByteBuffer.wrap(hash(key.series())), key -> key, (same, other) -> same));
        sql.query(
                row -> counts.merge(requireNonNull(bySeries.get(ByteBuffer.wrap(row.getBytes(1)))), 1, Integer::sum),
                "SELECT series FROM cat_part WHERE start_millis = ? AND series IN " + placesFor(bySeries.keySet()),
                Stream.concat(
                                Stream.of(ofOneMinute.get(0).startMillis()),
                                bySeries.keySet().stream().map(ByteBuffer::array))
                        .toArray());
    }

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
        int deleted = 0;
        for (List<Long> some : inBatches(ids)) {
            deleted += sql.update("DELETE FROM cat_part WHERE id IN " + placesFor(some), some.toArray());
        }
        return deleted;
    }

    private static <T> List<List<T>> inBatches(List<T> values) {
        return IntStream.iterate(0, from -> from < values.size(), from -> from + NAMED_AT_ONCE)
                .mapToObj(from -> values.subList(from, Math.min(values.size(), from + NAMED_AT_ONCE)))
                .toList();
    }

    private static String placesFor(Collection<?> values) {
        return "(?" + ", ?".repeat(values.size() - 1) + ")";
    }

    /** Returns how many it removed. */
    int expireSome(Resolution resolution, long beforeMillis) throws SQLException {
        List<Long> ids = new ArrayList<>();
        sql.query(
                row -> ids.add(row.getLong(1)),
                "SELECT id FROM cat_part WHERE resolution = ? AND start_millis < ? LIMIT ?",
                resolution.name(),
                beforeMillis,
                NAMED_AT_ONCE);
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
