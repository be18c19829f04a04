package io.catamount.consumer.internal.log;

import java.io.IOException;
import java.util.OptionalLong;

/** A log as the store of traces. Safe for any thread. */
public interface TraceLog {
    /** Shows the visitor every block that holds a tree with one of the keys, and perhaps a few others. */
    void locate(TreeKeys keys, BlockVisitor visitor) throws IOException;

    /** Shows the visitor every block up to this offset that may hold a match. */
    void search(BlockQuery query, long lastOffset, BlockVisitor visitor) throws IOException;

    /** The same as a search, but without what is kept of expired segments, which favours slow and failed trees. */
    default void scan(BlockQuery query, BlockVisitor visitor) throws IOException {
        search(query, Long.MAX_VALUE, visitor);
    }

    /** Some trees received before this time are no longer stored. Empty while none has been removed. */
    OptionalLong expiredBeforeMillis();
}
