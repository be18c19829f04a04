package io.catamount.consumer.internal.log.file;

import io.catamount.common.block.Block;
import java.util.BitSet;

/** Picks the trees that outlive their segment. */
@FunctionalInterface
public interface TreeFilter {
    /** The numbers of the block's trees to keep. */
    BitSet select(Block block);
}
