package io.catamount.consumer.internal.log.file;

import io.catamount.common.block.Block;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.message.MessageTree;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.segment.AppendFile;
import io.catamount.consumer.internal.log.segment.BlockFinder;
import io.catamount.consumer.internal.log.segment.FileCursor;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.ProducerSequences;
import io.catamount.consumer.internal.log.segment.ReplayedBlocks;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.TailCache;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log as a directory of checksummed, compressed segments, in one partition.
 *
 * <p>Each start begins a new segment, so only the last can have a torn tail. To make room the oldest segment is
 * thinned: the trees worth keeping move to a small segment under {@code kept/}, which only lookups read.
 */
public final class FileMessageLog implements MessageLog, TraceLog, Closeable {
    /** It bounds the start after a crash to some seconds, however fast trees come. */
    public static final long REPLAY_TREES = 1_000_000;

    private static final Logger LOG = LoggerFactory.getLogger(FileMessageLog.class);
    private static final long OFFSETS_PER_MILLI = 1_024;

    private final SegmentDirectory segments;
    private final SegmentDirectory kept;
    private final Clock clock;
    private final AppendQueue queue;
    private final TailCache tail;
    private final ReplayedBlocks replayed = new ReplayedBlocks();
    private final LogWriter writer;
    private final Thread thread;
    private final Set<FileCursor> cursors = ConcurrentHashMap.newKeySet();

    /** Opens or creates a log. The caller makes sure that no other process has it open. */
    public static FileMessageLog open(Path directory, long segmentBytes, MemoryPlan memory, Clock clock)
            throws IOException {
        return open(directory, segmentBytes, memory, clock, AppendFile::create);
    }

    static FileMessageLog open(
            Path directory, long segmentBytes, MemoryPlan memory, Clock clock, AppendFile.Opener opener)
            throws IOException {
        FileMessageLog log = new FileMessageLog(directory, segmentBytes, memory, clock, opener);
        log.thread.start();
        return log;
    }

    private FileMessageLog(Path directory, long segmentBytes, MemoryPlan memory, Clock clock, AppendFile.Opener opener)
            throws IOException {
        this.clock = clock;
        segments = new SegmentDirectory(directory);
        kept = new SegmentDirectory(directory.resolve("kept"));
        Files.createDirectories(kept.directory);
        ProducerSequences producers = new ProducerSequences();
        LogRecord last = recover(producers);
        // Offsets jump ahead with the clock, so that positions saved against a log since deleted lie before this one.
        long firstOffset = Math.max(last == null ? 0 : last.offset + 1, clock.millis() * OFFSETS_PER_MILLI);
        queue = new AppendQueue(last == null ? TreeTotals.EMPTY : last.totals, producers, memory.appendQueueBytes());
        tail = new TailCache(firstOffset + 1, memory.tailCacheBytes());
        writer = new LogWriter(segments, queue, tail, segmentBytes, opener, clock);
        thread = new NamedThreads("log").newThread(writer);
    }

    private @Nullable LogRecord recover(ProducerSequences producers) throws IOException {
        for (Segment newest; (newest = segments.newest()) != null; segments.delete(newest)) {
            LogRecord last = newest.recover(producers);
            if (last != null) {
                return last;
            }
        }
        return null;
    }

    @Override
    public CompletableFuture<Void> append(Block block) {
        // Decoded here, so that a bad block fails its sender and not the writer.
        block.trees();
        return queue.add(block, clock.millis());
    }

    @Override
    public boolean hasRequest(long fingerprint) {
        return queue.hasRequest(fingerprint);
    }

    @Override
    public boolean hasRoom() {
        return queue.hasRoom() && writer.problem() == null;
    }

    @Override
    public TreeTotals totals() {
        return queue.totals();
    }

    @Override
    public LogPosition end() {
        return writer.end();
    }

    @Override
    public LogCursor openCursor(LogPosition from) {
        // A position past the end was saved against entries that are gone; it must not hide new ones.
        long next = Math.min(from.nextOffset(LogEntry.ONLY_PARTITION), end().nextOffset(LogEntry.ONLY_PARTITION));
        FileCursor cursor = new FileCursor(LogEntry.ONLY_PARTITION, segments, tail, replayed, next, cursors::remove);
        cursors.add(cursor);
        return cursor;
    }

    @Override
    public long longestReplayTrees() {
        return REPLAY_TREES;
    }

    @Override
    public boolean isBehind() {
        return false;
    }

    @Override
    public Map<Integer, String> leaseNames(String reader) {
        return Map.of(LogEntry.ONLY_PARTITION, reader);
    }

    /**
     * The stored trees with this id, newest first. There can be several, as CAT's clients may repeat an id. It stops short of the
     * limit once it has found a few megabytes.
     */
    public List<MessageTree> find(String id, int limit) throws IOException {
        TreeKeys keys = TreeKeys.ofIds(Set.of(id));
        LookupMatches found = new LookupMatches(limit);
        locate(keys, stored -> {
            Block block = stored.read().block();
            BitSet trees = keys.select(block);
            for (int tree = trees.length() - 1; tree >= 0 && !found.isFull(); tree = trees.previousSetBit(tree - 1)) {
                found.add(block.tree(tree));
            }
            return !found.isFull();
        });
        return found.trees();
    }

    @Override
    public void locate(TreeKeys keys, BlockVisitor visitor) throws IOException {
        new BlockFinder(segments, kept).locate(keys, visitor);
    }

    @Override
    public void search(BlockQuery query, long lastOffset, BlockVisitor visitor) throws IOException {
        new BlockFinder(segments, kept).search(query, lastOffset, visitor);
    }

    @Override
    public void scan(BlockQuery query, BlockVisitor visitor) throws IOException {
        new BlockFinder(segments, segments).search(query, Long.MAX_VALUE, visitor);
    }

    @Override
    public OptionalLong expiredBeforeMillis() {
        Segment oldest = segments.oldest();
        return oldest == null || oldest.treesBefore == 0 ? OptionalLong.empty() : OptionalLong.of(oldest.createdMillis);
    }

    @Override
    public Optional<String> problem() {
        return Optional.ofNullable(writer.problem());
    }

    @Override
    public boolean hasStopped() {
        return writer.hasStopped();
    }

    /** How many attempts to write have failed since the start. Each is tried again. */
    public long failedWrites() {
        return writer.failedWrites();
    }

    public long diskBytes() {
        return segments.diskBytes() + kept.diskBytes();
    }

    /** The part of {@link #diskBytes} that thinned segments take. */
    public long keptBytes() {
        return kept.diskBytes();
    }

    /** The size of the segments that some cursor has not released. */
    public long unreleasedBytes() {
        Segment first = segments.holding(releasedOffset());
        return first == null ? 0 : segments.diskBytesFrom(first.firstOffset);
    }

    /** Holds for the open segment too. */
    public void resizeSegments(long bytes) {
        writer.resizeSegments(bytes);
    }

    /** Holds intake back whenever the log takes this much, though never before it has three whole segments. */
    public void limitDiskBytes(long diskBytes) {
        writer.limitDiskBytes(Math.max(diskBytes - keptBytes(), 3 * writer.segmentBytes()));
    }

    /** Removes the oldest segment but for the trees selected. False if there is none that every cursor has released. */
    public synchronized boolean thinOldest(TreeFilter filter) throws IOException {
        Segment oldest = segments.oldest();
        Segment next = oldest == null ? null : segments.after(oldest);
        if (oldest == null || next == null || next.firstOffset > releasedOffset()) {
            return false;
        }
        try {
            SegmentThinner.copy(oldest, next.createdMillis, filter, kept);
        } catch (IOException e) {
            LOG.warn("Removing {} whole, as its notable traces cannot be copied: {}", oldest.path, e.toString());
        }
        segments.delete(oldest);
        return true;
    }

    /** Removes the oldest thinned segment. False if there is none. */
    public synchronized boolean dropOldestKept() throws IOException {
        Segment oldest = kept.oldest();
        if (oldest != null) {
            kept.delete(oldest);
        }
        return oldest != null;
    }

    /** Removes the released segments whose every tree was received before this time. */
    public synchronized void expireBefore(long millis) throws IOException {
        // Segments are in the order of receipt, so one that a wrong clock has dated goes with the next that expires.
        long keptThrough = kept.lastCreatedBefore(millis);
        for (Segment oldest; (oldest = kept.oldest()) != null && oldest.firstOffset <= keptThrough; ) {
            kept.delete(oldest);
        }
        long firstToStay = Math.min(segments.lastCreatedBefore(millis), releasedOffset());
        for (Segment oldest; (oldest = segments.oldest()) != null; segments.delete(oldest)) {
            Segment next = segments.after(oldest);
            if (next == null || next.firstOffset > firstToStay) {
                return;
            }
        }
    }

    private long releasedOffset() {
        return cursors.stream().mapToLong(FileCursor::releasedOffset).min().orElse(Long.MAX_VALUE);
    }

    /** Writes what is waiting and takes no more. Cursors can still read to the end. */
    @Override
    public void close() throws IOException {
        queue.close();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while the log was closing", e);
        }
        if (writer.unwrittenTrees() > 0) {
            throw new IOException(writer.unwrittenTrees() + " trees were lost at shutdown: " + writer.problem());
        }
    }
}
