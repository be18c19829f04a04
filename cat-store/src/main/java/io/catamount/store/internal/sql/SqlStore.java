package io.catamount.store.internal.sql;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Replacement;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.StoreUrl;
import io.catamount.store.internal.health.WriteProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store modes {@code file} and {@code db}: their transactions, in SQL that SQLite, PostgreSQL and MySQL share. Whatever reads
 * before it writes takes one lock, as late as it can, so there is no deadlock and no upsert.
 */
public final class SqlStore implements PortableStore {
    private final SqlDatabase database;
    private final WriteProbe writeProbe;

    SqlStore(SqlDatabase database) {
        this.database = database;
        writeProbe = new WriteProbe(database.label());
    }

    public static SqlStore inFile(Path file) throws IOException {
        return new SqlStore(new SqliteDatabase(file));
    }

    public static SqlStore onServer(StoreUrl url) throws IOException {
        return new SqlStore(new PooledDatabase(url));
    }

    private static SqlSession locked(SqlSession sql) throws SQLException {
        sql.update("UPDATE cat_lock SET id = 1");
        return sql;
    }

    @Override
    public Lease claim(String name) {
        return database.write(sql -> new LeaseTable(locked(sql)).claim(name));
    }

    @Override
    public List<Lease> leases(String prefix) {
        return database.read(sql -> new LeaseTable(sql).startingWith(prefix));
    }

    @Override
    public void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains) {
        try {
            database.write(sql -> {
                requireDue(sql, next.get(0));
                new PartTable(sql).add(parts);
                Map<String, Long> known = domains.isEmpty() ? Map.of() : new DomainTable(sql).all();
                LeaseTable leases = new LeaseTable(locked(sql));
                for (Lease lease : next) {
                    requireDue(sql, lease);
                    leases.advance(lease);
                }
                for (Map.Entry<String, Long> domain : domains.entrySet()) {
                    if (domain.getValue() > known.getOrDefault(domain.getKey(), Long.MIN_VALUE)) {
                        new DomainTable(sql).upsert(domain.getKey(), domain.getValue());
                    }
                }
                return true;
            });
        } catch (Rollback repeated) {
            // This is a retry of a commit that went through.
        }
    }

    private static void requireDue(SqlSession sql, Lease next) throws SQLException {
        if (!new LeaseTable(sql).isDue(next)) {
            throw new Rollback();
        }
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        database.read(sql -> new PartTable(sql).read(first, toMillis, visitor));
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        database.read(sql -> new PartTable(sql).index(first, toMillis, visitor));
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        return database.read(sql -> new PartTable(sql).unmerged(analyzer));
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        return replaceTogether(List.of(new Replacement(partIds, merged)));
    }

    @Override
    public void replaceAll(List<Replacement> replacements) {
        if (!replaceTogether(replacements)) {
            PortableStore.super.replaceAll(replacements);
        }
    }

    private boolean replaceTogether(List<Replacement> replacements) {
        List<Long> ids =
                replacements.stream().flatMap(one -> one.partIds().stream()).toList();
        database.shrinkIfSparse();
        try {
            return database.write(sql -> {
                PartTable parts = new PartTable(sql);
                if (parts.delete(ids) < ids.size()) {
                    throw new Rollback();
                }
                parts.insert(replacements.stream()
                        .map(one -> new StoreItem.OfPart(one.merged(), true))
                        .toList());
                return true;
            });
        } catch (Rollback someWereGone) {
            return false;
        }
    }

    @Override
    public boolean remove(Lease next, List<Long> partIds, Map<String, Long> domains) {
        try {
            return database.write(sql -> {
                if (new PartTable(sql).delete(partIds) < partIds.size()) {
                    throw new Rollback();
                }
                requireDue(locked(sql), next);
                new LeaseTable(sql).advance(next);
                for (Map.Entry<String, Long> domain : domains.entrySet()) {
                    new DomainTable(sql).delete(domain.getKey(), domain.getValue());
                }
                return true;
            });
        } catch (Rollback someWereGone) {
            return false;
        }
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        // In small transactions, so that checkpoints get their turn and the journal stays short.
        int removed;
        do {
            removed = database.write(sql -> new PartTable(sql).expireSome(resolution, beforeMillis));
        } while (removed > 0);
        if (resolution == Resolution.HOUR) {
            database.write(sql -> new DomainTable(locked(sql)).expire(beforeMillis));
        }
        database.shrink();
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        return database.read(sql -> new PartTable(sql).oldest(resolution));
    }

    @Override
    public Map<String, Long> domains() {
        return database.read(sql -> new DomainTable(sql).all());
    }

    @Override
    public void put(String collection, String key, String value) {
        write(null, new Document(collection, key, value));
    }

    @Override
    public void delete(String collection, String key) {
        write(null, new Document(collection, key, null));
    }

    @Override
    public boolean writeIf(Document expected, Document next) {
        return write(expected, next);
    }

    private boolean write(@Nullable Document expected, Document next) {
        return database.write(sql -> {
            DocumentTable documents = new DocumentTable(locked(sql));
            if (expected != null && !documents.holds(expected)) {
                return false;
            }
            documents.write(next);
            return true;
        });
    }

    @Override
    public Optional<String> get(String collection, String key) {
        return database.read(sql -> new DocumentTable(sql).get(collection, key));
    }

    @Override
    public Map<String, String> list(String collection) {
        return database.read(sql -> new DocumentTable(sql).list(collection));
    }

    @Override
    public void export(Consumer<StoreItem> visitor) {
        database.snapshot(sql -> {
            new LeaseTable(sql).startingWith("").forEach(lease -> visitor.accept(new StoreItem.OfLease(lease)));
            new DomainTable(sql).all().forEach((name, hour) -> visitor.accept(new StoreItem.OfDomain(name, hour)));
            new DocumentTable(sql).export(visitor);
            new PartTable(sql).export(visitor);
            return true;
        });
    }

    @Override
    public void load(List<StoreItem> items) {
        database.write(sql -> {
            List<StoreItem.OfPart> parts = new ArrayList<>();
            for (StoreItem item : items) {
                if (item instanceof StoreItem.OfPart part) {
                    parts.add(part);
                } else if (item instanceof StoreItem.OfLease lease) {
                    new LeaseTable(sql).insert(lease.lease());
                } else if (item instanceof StoreItem.OfDomain domain) {
                    new DomainTable(sql).upsert(domain.name(), domain.lastHourMillis());
                } else if (item instanceof StoreItem.OfDocument document) {
                    new DocumentTable(sql).write(new Document(document.collection(), document.key(), document.value()));
                }
            }
            new PartTable(sql).insert(parts);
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
    public void probe() {
        writeProbe.run(this, () -> {});
    }

    @Override
    public Optional<String> problem() {
        return database.problem().or(writeProbe::problem);
    }

    @Override
    public List<String> warnings() {
        return List.of();
    }

    @Override
    public void close() {
        database.close();
    }

    /** Rolls a transaction back where nothing is wrong. */
    private static final class Rollback extends RuntimeException {
        Rollback() {
            super(null, null, false, false);
        }
    }
}
