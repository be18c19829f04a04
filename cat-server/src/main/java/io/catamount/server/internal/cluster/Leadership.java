package io.catamount.server.internal.cluster;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.store.Store;
import java.io.IOException;

/** The cluster-wide services that the leader runs. The leader is the owner of the first partition. */
public interface Leadership {
    int PARTITION = 0;

    /** Starts the services when this server becomes the leader. The result ends them. */
    Disposable begin(Store fencedStore) throws IOException;
}
