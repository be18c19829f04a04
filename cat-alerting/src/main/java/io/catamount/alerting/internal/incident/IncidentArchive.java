package io.catamount.alerting.internal.incident;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The latest incidents that have ended. Safe for any thread. */
public final class IncidentArchive {
    private static final int MAX_INCIDENTS = 5_000;

    private final DocumentCollection<Incident> stored;

    /** In the order that they ended. */
    private final Map<String, Incident> byId = new LinkedHashMap<>();

    public IncidentArchive(Store store) {
        stored = new DocumentCollection<>(store, "alert-history", Incident.class);
        stored.all().stream()
                .sorted(Comparator.comparing(
                        (Incident incident) -> requireNonNull(incident.alert().endedMillis())))
                .forEach(incident -> byId.put(incident.alert().id(), incident));
    }

    /** Adding an incident again, as after a crash, replaces it. */
    public synchronized void add(Incident incident) {
        stored.put(incident.alert().id(), incident);
        byId.put(incident.alert().id(), incident);
        while (byId.size() > MAX_INCIDENTS) {
            String oldest = byId.keySet().iterator().next();
            stored.delete(oldest);
            byId.remove(oldest);
        }
    }

    public synchronized List<Incident> latestFirst() {
        List<Incident> all = new ArrayList<>(byId.values());
        Collections.reverse(all);
        return all;
    }

    public synchronized Optional<Incident> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }
}
