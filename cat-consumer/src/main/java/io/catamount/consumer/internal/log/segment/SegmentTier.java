package io.catamount.consumer.internal.log.segment;

import io.catamount.consumer.internal.log.index.SegmentIndex;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Segments that lookups go through. Safe for any thread. */
public interface SegmentTier {
    Set<Long> firstOffsets();

    @Nullable
    Indexed startingAt(long firstOffset);

    /** A segment. Its methods throw {@link java.nio.file.NoSuchFileException} once it has been removed. */
    interface Indexed {
        <T> T ask(Question<T> question) throws IOException;

        Records open() throws IOException;
    }

    interface Question<T> {
        T ask(SegmentIndex index) throws IOException;
    }

    /** For one thread. */
    interface Records extends Closeable {
        /** The record that an index says is here. */
        LogRecord at(int position) throws IOException;
    }
}
