package io.catamount.consumer.analyzer;

import io.catamount.common.block.Block;
import io.catamount.consumer.names.FoldedLabels;

/** Something worked out from a whole block, once for all the analyzers that ask {@link TreeView#digest} for it. */
@FunctionalInterface
public interface BlockDigest<T> {
    /** The result is read from several threads, and must not change. */
    T of(Block block, FoldedLabels labels);
}
