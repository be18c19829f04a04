package io.catamount.consumer.log;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file of the log, named for its first offset, with its index beside it. Safe for any thread. */
final class Segment {
    static final String SUFFIX = ".log";

    private static final Logger LOG = LoggerFactory.getLogger(FileMessageLog.class);

    final long firstOffset;
    final Path path;

    /** Its first record, which is always an empty block that gives the time and the ledger at its creation. */
    final long createdMillis;

    final long treesBefore;

    private final Path indexPath;
    private volatile long durableBytes;
    private volatile long indexBytes;

    /** The index while it is in memory: until the segment is sealed. */
    private @Nullable IdIndex openIndex;

    private boolean indexChecked;

    Segment(Path directory, long firstOffset, long createdMillis, long treesBefore) {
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
                    first == null ? 0 : first.ledger.accepted());
            segment.durableBytes = size;
            segment.indexBytes = Files.exists(segment.indexPath) ? Files.size(segment.indexPath) : 0;
            return segment;
        }
    }

    long durableBytes() {
        return durableBytes;
    }

    long diskBytes() {
        return durableBytes + indexBytes;
    }

    void durableUpTo(long bytes) {
        durableBytes = bytes;
    }

    synchronized void useOpenIndex(IdIndex index) {
        openIndex = index;
    }

    synchronized void saveIndex(IdIndex index) throws IOException {
        index.save(indexPath);
        indexBytes = Files.size(indexPath);
        indexChecked = true;
        openIndex = null;
    }

    /** Cuts off a torn tail, notes the producers of the sound records, and returns the last of those. */
    @Nullable
    LogRecord recover(Producers producers) throws IOException {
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

    /** Adds the trees with this id to {@code found}, newest first. */
    void find(MessageId id, Matches found) throws IOException {
        List<Integer> candidates = new ArrayList<>(new TreeSet<>(candidates(id)).descendingSet());
        if (candidates.isEmpty()) {
            return;
        }
        try (SegmentReader reader = new SegmentReader(path)) {
            for (int i = 0; i < candidates.size() && !found.isFull(); i++) {
                Block block = reader.at(candidates.get(i)).block();
                Trees trees = block.trees();
                for (int tree = trees.count() - 1; tree >= 0 && !found.isFull(); tree--) {
                    if (trees.idNumber(tree) == id.number()
                            && trees.id(tree).prefix().equals(id.prefix())) {
                        found.add(block.tree(tree));
                    }
                }
            }
        }
    }

    private synchronized List<Integer> candidates(MessageId id) throws IOException {
        if (openIndex == null && !indexChecked && !IdIndex.isSound(indexPath)) {
            rebuildIndex();
        }
        indexChecked = true;
        return openIndex != null ? openIndex.search(id) : IdIndex.search(indexPath, id);
    }

    private void rebuildIndex() throws IOException {
        IdIndex index = new IdIndex();
        try (SegmentReader reader = new SegmentReader(path)) {
            for (LogRecord record; (record = reader.next(durableBytes)) != null; ) {
                index.add(record.block(), record.position);
            }
        }
        openIndex = index;
        try {
            saveIndex(index);
        } catch (IOException e) {
            LOG.warn("Keeping the index of {} in memory, as it cannot be saved: {}", path, e.toString());
        }
    }

    synchronized void delete() throws IOException {
        Files.deleteIfExists(indexPath);
        Files.deleteIfExists(path);
    }
}
