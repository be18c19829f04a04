package io.catamount.consumer.internal.log;

import java.io.IOException;

/** Is shown blocks, newest first, for as long as it answers true. */
@FunctionalInterface
public interface BlockVisitor {
    boolean visit(StoredBlock block) throws IOException;

    /** A search is done with all from this offset on, for which it has read so many more bytes of index. */
    default boolean passed(long offset, long indexBytes) {
        return true;
    }
}
