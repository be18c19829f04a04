package io.catamount.consumer.internal.scan;

import io.catamount.common.block.Block;
import io.catamount.consumer.names.NameRules;

/** Is shown the blocks of a scan, in no order, by one thread at a time. */
@FunctionalInterface
public interface BlockReader {
    /** The rules are those of the time when the block was received. */
    void read(Block block, NameRules rules);
}
