package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.ForwardingStore;
import java.util.UUID;

/** The leader's fenced view of the store. Its writes fail once another server has become the leader. */
final class LeaderStore extends ForwardingStore {
    private final Document term =
            new Document(ClusterMembership.CLUSTER, "leader", UUID.randomUUID().toString());
    private volatile boolean lost;

    LeaderStore(Store store) {
        super(store);
        store.put(term.collection(), term.key(), requireNonNull(term.value()));
    }

    boolean isLost() {
        return lost;
    }

    @Override
    protected void write(Document document) {
        if (!store.writeIf(term, document)) {
            lost = true;
            throw new FencedException("another server has taken over the alerts");
        }
    }
}
