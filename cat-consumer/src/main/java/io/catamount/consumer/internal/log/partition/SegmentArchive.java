package io.catamount.consumer.internal.log.partition;

import java.io.IOException;
import java.nio.file.Path;

/** Where a cluster keeps its sealed segments. A key names two files, which end in {@code .log} and {@code .idx}. */
public interface SegmentArchive {
    /** Durably stores a segment whose last tree came at this time, and returns a key that was never used before. */
    String put(Path segment, Path index, long endMillis, boolean thinned) throws IOException;

    /** Removes a segment, if it is there. */
    void delete(String key) throws IOException;

    /**
     * As many of these bytes as the file has.
     *
     * @throws java.nio.file.NoSuchFileException if it was removed to make room
     * @throws UnreachableException if it may be there, and cannot be had now
     */
    byte[] read(String file, long position, int length) throws IOException;

    /** Removes the segments that ended before this time, whether or not anybody still knows their keys. */
    void expireBefore(long millis) throws IOException;
}
