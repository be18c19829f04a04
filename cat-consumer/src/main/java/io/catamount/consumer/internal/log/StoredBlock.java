package io.catamount.consumer.internal.log;

import java.io.IOException;

/** A block that an index has nominated. It is good only during the visit. */
public interface StoredBlock {
    /** Equal for the same stored bytes, so that a reader can keep what it has read. */
    Object key();

    /** Throws if it is damaged. A thinned block keeps its offset, and its trees their order. */
    LogEntry read() throws IOException;

    /** The same block, good after the visit and on any thread. Decompressing it is left to {@link #read}. */
    default StoredBlock detached() throws IOException {
        return this;
    }
}
