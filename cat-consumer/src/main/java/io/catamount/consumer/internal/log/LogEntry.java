package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;

/**
 * A block in the log. Offsets rise within a partition, with gaps.
 *
 * @param receivedMillis when the server took the block; analysis uses this for "now", so that a replay agrees
 * @param treesBefore how many trees the partition had accepted before this block
 */
public record LogEntry(int partition, long offset, long receivedMillis, long treesBefore, Block block) {
    /** The partition of a log that has just one. */
    public static final int ONLY_PARTITION = 0;

    public LogEntry in(int otherPartition) {
        return new LogEntry(otherPartition, offset, receivedMillis, treesBefore, block);
    }
}
