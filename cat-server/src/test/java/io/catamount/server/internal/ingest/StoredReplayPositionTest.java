package io.catamount.server.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredReplayPositionTest {
    @Test
    void theDocumentKeepsItsReleasedForm() throws IOException {
        Store store = new MemoryStore();
        LogPosition position = new LogPosition(Map.of(0, new LogPosition.Mark(7, 40)));

        new StoredReplayPosition(store, 0).save(position);

        assertThat(store.list("otlp"))
                .isEqualTo(Map.of("bookmark", "{\"partitions\":{\"0\":{\"nextOffset\":7,\"trees\":40}}}"));
        assertThat(store.list("otlp-format")).isEqualTo(Map.of("format", "1"));
        assertThat(new StoredReplayPosition(store, 0).load()).contains(position);
        new StoredReplayPosition(store, 0).save(null);
        assertThat(new StoredReplayPosition(store, 0).load()).isEmpty();
    }
}
