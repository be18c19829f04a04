package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.ForwardingStore;
import java.util.UUID;

/** The store as the holder of one role sees it: the leader, or a shard's owner. Its writes fail once another server has the role. */
final class FencedStore extends ForwardingStore {
    private final Document term;
    private volatile boolean lost;

    FencedStore(Store store, String role) {
        super(store);
        term = new Document(ClusterMembership.CLUSTER, role, UUID.randomUUID().toString());
        store.put(term.collection(), term.key(), requireNonNull(term.value()));
    }

    boolean isLost() {
        return lost;
    }

    @Override
    protected void write(Document document) {
        if (!store.writeIf(term, document)) {
            lost = true;
            throw new FencedException("another server has taken over as " + term.key());
        }
    }
}
