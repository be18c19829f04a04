package io.catamount.consumer.internal.log.segment;

import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads from the {@link TailCache} when it can, and from the segments when it has fallen behind. */
public final class FileCursor implements LogCursor {
    private static final Logger LOG = LoggerFactory.getLogger(FileCursor.class);

    private final int partition;
    private final SegmentDirectory segments;
    private final TailCache tail;
    private final ReplayedBlocks replayed;
    private final TailCache.Reader place;
    private final Consumer<FileCursor> onClose;
    private volatile long releasedOffset;
    private @Nullable Segment segment;
    private @Nullable SegmentReader reader;

    public FileCursor(
            int partition,
            SegmentDirectory segments,
            TailCache tail,
            ReplayedBlocks replayed,
            long nextOffset,
            Consumer<FileCursor> onClose) {
        this.partition = partition;
        this.segments = segments;
        this.tail = tail;
        this.replayed = replayed;
        this.place = tail.newReader(nextOffset);
        this.onClose = onClose;
        this.releasedOffset = nextOffset;
    }

    @Override
    public @Nullable LogEntry poll(Duration wait) throws IOException, InterruptedException {
        while (true) {
            long tailStart = tail.start();
            if (place.next() < tailStart) {
                LogEntry entry = readFromDisk();
                place.moveTo(entry == null ? tailStart : entry.offset() + 1);
                if (entry != null) {
                    return entry;
                }
            }
            closeReader();
            LogEntry entry = place.take(wait);
            if (entry != null || place.next() >= tail.start()) {
                return entry;
            }
        }
    }

    private synchronized @Nullable LogEntry readFromDisk() throws IOException {
        try {
            Segment current = segment != null ? segment : segments.holding(place.next());
            while (current != null) {
                // Looked up first: once a later segment exists, this one has its final length.
                Segment later = segments.after(current);
                LogEntry entry = readFrom(current);
                if (entry != null) {
                    return entry;
                }
                closeReader();
                current = later;
            }
            return null;
        } catch (IOException e) {
            closeReader();
            throw e;
        }
    }

    private @Nullable LogEntry readFrom(Segment current) throws IOException {
        if (reader == null) {
            reader = new SegmentReader(current.path);
            segment = current;
        }
        for (LogRecord record; (record = reader.next(current.durableBytes())) != null; ) {
            if (record.offset >= place.next()) {
                return replayed.entryOf(record).in(partition);
            }
        }
        return null;
    }

    private synchronized void closeReader() {
        try {
            if (reader != null) {
                reader.close();
            }
        } catch (IOException e) {
            LOG.warn("Could not close a segment after reading it", e);
        }
        reader = null;
        segment = null;
    }

    @Override
    public void wake() {
        place.wake();
    }

    @Override
    public void release(LogPosition position) {
        releasedOffset = position.nextOffset(partition);
    }

    public long releasedOffset() {
        return releasedOffset;
    }

    @Override
    public void close() {
        place.leave();
        closeReader();
        onClose.accept(this);
    }
}
