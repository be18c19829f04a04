package io.catamount.consumer.trace;

import io.catamount.consumer.log.BlockVisitor;
import io.catamount.consumer.log.TreeKeys;
import java.io.IOException;
import java.util.OptionalLong;

/** Where {@link Traces} gets its trees: one log, or all the servers of a cluster. Safe for any thread. */
public interface TraceSource {
    /** As {@link TraceLog#locate}. */
    void locate(TreeKeys keys, BlockVisitor visitor) throws IOException;

    SearchPage search(TraceQuery query) throws IOException;

    /** As {@link TraceLog#expiredBeforeMillis}. */
    OptionalLong expiredBeforeMillis();
}
