package io.catamount.server.internal.outages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.document.ForwardingStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartOutageDetectorTest {
    private static final long NOW = 1_800_000_000_000L;

    @Test
    void aStopThatTheStoreCouldNotRecordMarksOnlyItsOwnTime(@TempDir Path data) throws IOException {
        ManualClock clock = new ManualClock(NOW);
        AtomicBoolean full = new AtomicBoolean();
        Store store = new ForwardingStore(new MemoryStore()) {
            @Override
            protected void write(Document document) {
                if (full.get()) {
                    throw new StoreException("the disk is full", null);
                }
                store.put(document.collection(), document.key(), document.value());
            }
        };
        OutageHistory outages = new OutageHistory(store, 0);
        Path marker = data.resolve("RUNNING");
        new RestartOutageDetector(marker, store, outages, clock).stoppedCleanly();
        RestartOutageDetector run = new RestartOutageDetector(marker, store, outages, clock);
        clock.advance(Duration.ofDays(3));
        long stopped = clock.millis();
        full.set(true);
        assertThatThrownBy(run::stoppedCleanly).hasMessageContaining("full");

        full.set(false);
        clock.advance(Duration.ofMinutes(5));
        new RestartOutageDetector(marker, store, outages, clock).stoppedCleanly();

        assertThat(outages.all())
                .containsExactly(new OutageHistory.Outage(OutageHistory.Kind.STOPPED, stopped, clock.millis()));
    }
}
