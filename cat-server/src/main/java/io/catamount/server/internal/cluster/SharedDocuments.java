package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.ForwardingStore;
import io.catamount.store.internal.document.StaleDocumentException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The store, for features that keep a collection in memory on every server. Each is reloaded when another server changes it,
 * and a write is refused if it would replace what this server has not seen. Safe for any thread.
 */
public final class SharedDocuments extends ForwardingStore {
    private static final String REVISIONS = "revisions";

    /** The interval of full reloads, in case a server died between a change and its notice. */
    private static final int POLLS_BETWEEN_RELOADS = 60;

    private final Set<String> shared;
    private final Map<String, Map<String, String>> seen = new ConcurrentHashMap<>();
    private final Map<String, PeriodicTasks.Action> reloaders = new ConcurrentHashMap<>();
    private final Map<String, String> revisions = new HashMap<>();
    private final AtomicBoolean changed = new AtomicBoolean();
    private int polls;

    public SharedDocuments(Store store, Set<String> shared) {
        super(store);
        this.shared = shared;
    }

    public void onChange(String collection, PeriodicTasks.Action reload) {
        reloaders.put(collection, reload);
    }

    @Override
    public Map<String, String> list(String collection) {
        Map<String, String> documents = store.list(collection);
        if (shared.contains(collection)) {
            seen.put(collection, new ConcurrentHashMap<>(documents));
        }
        return documents;
    }

    @Override
    protected void write(Document document) {
        Map<String, String> known = seen.get(document.collection());
        if (known == null) {
            super.write(document);
            return;
        }
        if (!store.writeIf(new Document(document.collection(), document.key(), known.get(document.key())), document)) {
            throw new StaleDocumentException();
        }
        requireNonNull(seen.get(document.collection())).compute(document.key(), (key, old) -> document.value());
        changed.set(true);
        store.put(REVISIONS, document.collection(), UUID.randomUUID().toString());
    }

    /** Whether anything has been changed here since it was last asked. */
    public boolean takeChanged() {
        return changed.getAndSet(false);
    }

    /** Call it every second. */
    public synchronized void poll() throws IOException {
        if (++polls % POLLS_BETWEEN_RELOADS == 0) {
            revisions.clear();
        }
        refresh();
    }

    public synchronized void refresh() throws IOException {
        Map<String, String> current = store.list(REVISIONS);
        for (Map.Entry<String, PeriodicTasks.Action> reloader : reloaders.entrySet()) {
            String revision = current.getOrDefault(reloader.getKey(), "");
            if (!revision.equals(revisions.get(reloader.getKey()))) {
                reloader.getValue().run();
                revisions.put(reloader.getKey(), revision);
            }
        }
    }
}
