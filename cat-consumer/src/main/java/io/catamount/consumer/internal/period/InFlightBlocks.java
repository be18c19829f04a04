package io.catamount.consumer.internal.period;

import io.catamount.common.block.Block;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the heap of the blocks that the analyzers, together, have been handed and not finished. It matters when they are
 * at different places in the log, and each would decode blocks of its own. Safe for any thread.
 */
final class InFlightBlocks {
    private final Map<Block, Integer> holders = new HashMap<>();
    private final long maxBytes;
    private long bytes;

    InFlightBlocks(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Waits until there is room, or another analyzer holds the same block. Any one block fits. */
    synchronized void take(Block block) throws InterruptedException {
        while (bytes > 0 && bytes + block.heapBytes() > maxBytes && !holders.containsKey(block)) {
            wait();
        }
        if (holders.merge(block, 1, Integer::sum) == 1) {
            bytes += block.heapBytes();
            notifyAll();
        }
    }

    synchronized void release(Block block) {
        if (holders.merge(block, -1, Integer::sum) == 0) {
            holders.remove(block);
            bytes -= block.heapBytes();
            notifyAll();
        }
    }
}
