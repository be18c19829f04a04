package io.catamount.consumer.internal.trace;

import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.util.OptionalLong;

/** Where {@link TraceReader} gets its trees: one log, or all the servers of a cluster. Safe for any thread. */
public interface TraceSource {
    /** As {@code TraceLog.locate}. */
    void locate(TreeKeys keys, BlockVisitor visitor) throws IOException;

    SearchPage search(TraceQuery query) throws IOException;

    /** As {@code TraceLog.expiredBeforeMillis}. */
    OptionalLong expiredBeforeMillis();
}
