package io.catamount.consumer.internal.log.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.LogEntry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TailCacheTest {
    private final Block block = Blocks.numbered(0, 1);
    private final TailCache tail = new TailCache(0, 2 * block.heapBytes());

    @Test
    void aReaderThatStopsFallsOutAndHoldsNobodyUp() throws Exception {
        TailCache.Reader stalled = tail.newReader(0);
        TailCache.Reader lively = tail.newReader(0);
        for (long offset = 0; offset < 50; offset++) {
            tail.publish(new LogEntry(0, offset, 0, offset, block));
            assertThat(lively.take(Duration.ZERO).offset()).isEqualTo(offset);
        }
        assertThat(stalled.take(Duration.ZERO)).isNull();
        assertThat(tail.start()).isEqualTo(50);
    }
}
