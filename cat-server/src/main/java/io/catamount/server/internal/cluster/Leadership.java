package io.catamount.server.internal.cluster;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.store.Store;
import java.io.IOException;

/** What the owner of the first partition does for the whole cluster, for as long as it is that. */
public interface Leadership extends Disposable {
    int PARTITION = 0;

    /** Begins a term. */
    interface Factory {
        Leadership begin(MessageLog firstPartition, MessageConsumer intoIt, Store fenced) throws IOException;
    }

    /** The first offset of that partition which the next leader would need to read. */
    long firstNeededOffset();
}
