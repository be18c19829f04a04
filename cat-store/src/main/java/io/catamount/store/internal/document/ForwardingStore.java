package io.catamount.store.internal.document;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Replacement;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Delegates to another store. A subclass overrides {@link #write} to change how documents are put and deleted. */
public abstract class ForwardingStore implements Store {
    protected final Store store;

    protected ForwardingStore(Store store) {
        this.store = store;
    }

    protected void write(Document document) {
        String value = document.value();
        if (value == null) {
            store.delete(document.collection(), document.key());
        } else {
            store.put(document.collection(), document.key(), value);
        }
    }

    @Override
    public final void put(String collection, String key, String value) {
        write(new Document(collection, key, value));
    }

    @Override
    public final void delete(String collection, String key) {
        write(new Document(collection, key, null));
    }

    @Override
    public boolean writeIf(Document expected, Document next) {
        return store.writeIf(expected, next);
    }

    @Override
    public Map<String, String> list(String collection) {
        return store.list(collection);
    }

    @Override
    public Lease claim(String name) {
        return store.claim(name);
    }

    @Override
    public List<Lease> leases(String prefix) {
        return store.leases(prefix);
    }

    @Override
    public void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains) {
        store.commit(next, parts, domains);
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        store.read(first, toMillis, visitor);
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        store.index(first, toMillis, visitor);
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        return store.unmerged(analyzer);
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        return store.replace(partIds, merged);
    }

    @Override
    public void replaceAll(List<Replacement> replacements) {
        store.replaceAll(replacements);
    }

    @Override
    public boolean remove(Lease next, List<Long> partIds, Map<String, Long> domains) {
        return store.remove(next, partIds, domains);
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        store.expire(resolution, beforeMillis);
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        return store.oldest(resolution);
    }

    @Override
    public Map<String, Long> domains() {
        return store.domains();
    }

    @Override
    public long diskBytes() {
        return store.diskBytes();
    }

    @Override
    public void close() {
        store.close();
    }
}
