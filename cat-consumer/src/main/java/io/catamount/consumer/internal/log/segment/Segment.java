package io.catamount.consumer.internal.log.segment;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.log.index.OpenIndex;
import io.catamount.consumer.internal.log.index.SavedIndex;
import io.catamount.consumer.internal.log.index.SegmentIndex;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file of the log, named for its first offset, with its index beside it. Safe for any thread. */
public final class Segment implements SegmentTier.Indexed {
    static final String SUFFIX = ".log";

    private static final Logger LOG = LoggerFactory.getLogger(Segment.class);

    public final long firstOffset;
    public final Path path;

    /** Its first record, which is always an empty block that gives the time and the totals at its creation. */
    public final long createdMillis;

    public final long treesBefore;

    public final Path indexPath;
    private volatile long durableBytes;
    private volatile long indexBytes;

    /** In memory until the segment is sealed. After a start it is null until it is first needed. */
    private volatile @Nullable SegmentIndex index;

    public Segment(Path directory, long firstOffset, long createdMillis, long treesBefore) {
        this.firstOffset = firstOffset;
        this.createdMillis = createdMillis;
        this.treesBefore = treesBefore;
        String name = String.format(Locale.ROOT, "%020d", firstOffset);
        this.path = directory.resolve(name + SUFFIX);
        this.indexPath = directory.resolve(name + ".idx");
    }

    /** Reads what a file says about itself, changing nothing. */
    static Segment load(Path file) throws IOException {
        String name = file.getFileName().toString();
        long size = Files.size(file);
        try (SegmentReader reader = new SegmentReader(file)) {
            reader.checkVersion();
            LogRecord first = reader.next(size);
            Segment segment = new Segment(
                    requireNonNull(file.getParent()),
                    Long.parseLong(name.substring(0, name.length() - SUFFIX.length())),
                    first == null ? Files.getLastModifiedTime(file).toMillis() : first.receivedMillis,
                    first == null ? 0 : first.totals.accepted());
            segment.durableBytes = size;
            segment.indexBytes = Files.exists(segment.indexPath) ? Files.size(segment.indexPath) : 0;
            return segment;
        }
    }

    public long durableBytes() {
        return durableBytes;
    }

    public long diskBytes() {
        return durableBytes + indexBytes;
    }

    void durableUpTo(long bytes) {
        durableBytes = bytes;
    }

    void useOpenIndex(OpenIndex open) {
        index = open;
    }

    synchronized void saveIndex(OpenIndex open) throws IOException {
        // It stays in memory if the file cannot be written.
        index = open;
        SavedIndex saved = open.save(indexPath);
        indexBytes = Files.size(indexPath);
        index = saved;
    }

    /** Cuts off a torn tail, notes the producers of the sound records, and returns the last of those. */
    public @Nullable LogRecord recover(ProducerSequences producers) throws IOException {
        LogRecord last = null;
        try (SegmentReader reader = new SegmentReader(path);
                FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            for (LogRecord record; (record = reader.next(durableBytes)) != null; ) {
                producers.addAll(record.producers());
                last = record;
            }
            if (reader.position() < durableBytes) {
                LOG.warn("Cut {} bytes of an unfinished write from {}", durableBytes - reader.position(), path);
                file.truncate(reader.position());
                durableBytes = reader.position();
            }
            // What a killed process wrote may still be only in the page cache, and readers are about to trust it.
            file.force(false);
        }
        return last;
    }

    @Override
    public SegmentTier.Records open() throws IOException {
        return new SegmentReader(path);
    }

    /** Asks the index, which is rebuilt if it turns out to be missing or damaged. */
    @Override
    public <T> T ask(SegmentTier.Question<T> question) throws IOException {
        SegmentIndex known = index;
        SegmentIndex asked = known != null ? known : replaceIndex(null);
        try {
            return question.ask(asked);
        } catch (IOException e) {
            return question.ask(replaceIndex(asked));
        }
    }

    private synchronized SegmentIndex replaceIndex(@Nullable SegmentIndex unusable) throws IOException {
        if (index == null) {
            index = SavedIndex.load(indexPath);
        }
        if (index == null || index == unusable) {
            OpenIndex rebuilt = rebuildIndex();
            try {
                saveIndex(rebuilt);
            } catch (IOException e) {
                LOG.warn("Keeping the index of {} in memory, as it cannot be saved: {}", path, e.toString());
            }
        }
        return requireNonNull(index);
    }

    private OpenIndex rebuildIndex() throws IOException {
        OpenIndex rebuilt = new OpenIndex();
        try (SegmentReader reader = new SegmentReader(path)) {
            long offset = firstOffset;
            long millis = createdMillis;
            while (true) {
                int expected = reader.position();
                LogRecord record = reader.next(durableBytes);
                if ((record == null ? durableBytes : record.position) > expected) {
                    rebuilt.addDamage(offset, expected, millis);
                }
                if (record == null) {
                    return rebuilt;
                }
                try {
                    rebuilt.add(record.block(), record.offset, record.position);
                } catch (IOException e) {
                    rebuilt.addDamage(record.offset, record.position, record.receivedMillis);
                }
                offset = record.offset + 1;
                millis = record.receivedMillis;
            }
        }
    }

    public synchronized void delete() throws IOException {
        Files.deleteIfExists(indexPath);
        Files.deleteIfExists(path);
    }
}
