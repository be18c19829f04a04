package io.catamount.server.internal.dashboards;

import io.catamount.consumer.NewerFormatException;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The dashboards, a document each. Each server of a cluster reads them from the store. Safe for any thread. */
public final class DashboardRepository {
    private static final int FORMAT = 1;
    private static final String COLLECTION = "dashboards";

    private final PortableStore store;
    private final DocumentCollection<Dashboard> stored;

    /** Dashboards that have been checked, and the names of those that go. Making them a second time changes nothing more. */
    public record Changes(List<Dashboard> saved, List<String> removed) {
        public static Changes between(List<Dashboard> before, List<Dashboard> after) {
            List<String> kept = after.stream().map(Dashboard::name).toList();
            return new Changes(
                    after.stream().filter(one -> !before.contains(one)).toList(),
                    before.stream()
                            .map(Dashboard::name)
                            .filter(name -> !kept.contains(name))
                            .toList());
        }
    }

    DashboardRepository(PortableStore store) throws NewerFormatException {
        DocumentCollection.claimFormat(store, "dashboards-format", FORMAT);
        this.store = store;
        stored = new DocumentCollection<>(store, COLLECTION, Dashboard.class);
    }

    /** By name. */
    public List<Dashboard> all() {
        return stored.all().stream()
                .sorted(Comparator.comparing(Dashboard::name))
                .toList();
    }

    Optional<Dashboard> named(String name) {
        return store.get(COLLECTION, name).map(json -> stored.parse(name, json));
    }

    public void apply(Changes changes) {
        changes.saved().forEach(this::save);
        changes.removed().forEach(this::remove);
    }

    void save(Dashboard dashboard) {
        stored.put(dashboard.name(), dashboard);
    }

    void remove(String name) {
        stored.delete(name);
    }
}
