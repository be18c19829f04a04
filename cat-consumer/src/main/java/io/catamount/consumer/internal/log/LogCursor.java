package io.catamount.consumer.internal.log;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One reader's way through the durable part of a log. One thread polls; any may call the rest. */
public interface LogCursor extends AutoCloseable {
    /** The next entry, or null if none came in time or {@link #wake} was called. */
    @Nullable
    LogEntry poll(Duration wait) throws IOException, InterruptedException;

    /** Makes the current or next {@link #poll} return without waiting. */
    void wake();

    /** Says that this reader will never need what lies before the position, even after a crash. */
    void release(LogPosition position);

    @Override
    void close();
}
