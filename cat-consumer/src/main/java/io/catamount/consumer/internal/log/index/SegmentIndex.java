package io.catamount.consumer.internal.log.index;

import io.catamount.consumer.internal.log.BlockQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;

/** Nominates the blocks of one segment, by key or by what they hold. Safe for any thread. */
public interface SegmentIndex {
    /** Adds the positions of the records that may hold a key. */
    void findCandidates(KeyProbe probe, Set<Integer> positions) throws IOException;

    /** The {@link BlockSummary} of each block, oldest first; or of none, if no tree began in the query's range. */
    ByteBuffer summaries(BlockQuery query) throws IOException;
}
