package io.catamount.server.internal.cluster;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.store.Store;
import java.io.IOException;

/** The cluster-wide services that the leader runs. The leader is the owner of the first partition. */
public interface Leadership extends Disposable {
    int PARTITION = 0;

    /** Starts the services when this server becomes the leader. */
    interface Factory {
        Leadership begin(MessageLog firstPartition, MessageConsumer partitionIntake, Store fencedStore)
                throws IOException;
    }

    /** The first offset of that partition which the next leader would need to read. */
    long firstNeededOffset();
}
