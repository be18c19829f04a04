package io.catamount.server.internal.ingest;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.ReplayPosition;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** OTLP's replay position, as a document in the store. */
public final class StoredReplayPosition implements ReplayPosition.Storage {
    private static final String COLLECTION = "otlp";
    private static final String KEY = "bookmark";
    private static final int FORMAT = 1;

    private final DocumentCollection<LogPosition> documents;

    /** Each shard of a cluster has its own. One server alone has partition 0. */
    public StoredReplayPosition(Store store, int partition) throws NewerFormatException {
        DocumentCollection.claimFormat(store, COLLECTION + "-format", FORMAT);
        documents = new DocumentCollection<>(
                store, partition == 0 ? COLLECTION : COLLECTION + "-" + partition, LogPosition.class);
    }

    @Override
    public Optional<LogPosition> load() {
        return documents.all().stream().findFirst();
    }

    @Override
    public void save(@Nullable LogPosition position) {
        if (position == null) {
            documents.delete(KEY);
        } else {
            documents.put(KEY, position);
        }
    }
}
