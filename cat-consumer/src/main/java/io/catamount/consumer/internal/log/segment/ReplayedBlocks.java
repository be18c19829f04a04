package io.catamount.consumer.internal.log.segment;

import io.catamount.common.block.Block;
import io.catamount.consumer.internal.log.LogEntry;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/**
 * The blocks that cursors have lately read from the disk, for as long as any still holds one. Cursors that catch up
 * together, as all do after a restart, then share one decoded block. Safe for any thread.
 */
public final class ReplayedBlocks {
    private final Map<Long, WeakReference<Block>> byOffset = new HashMap<>();

    synchronized LogEntry entryOf(LogRecord record) throws IOException {
        WeakReference<Block> known = byOffset.get(record.offset);
        Block block = known == null ? null : known.get();
        if (block == null) {
            block = record.block();
            byOffset.values().removeIf(reference -> reference.refersTo(null));
            byOffset.put(record.offset, new WeakReference<>(block));
        }
        return record.entry(block);
    }
}
