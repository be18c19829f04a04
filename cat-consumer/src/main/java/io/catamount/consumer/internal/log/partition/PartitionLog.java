package io.catamount.consumer.internal.log.partition;

import com.google.protobuf.ByteString;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.schema.Join;
import io.catamount.common.time.Clock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.PackedBlock;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.file.SegmentThinner;
import io.catamount.consumer.internal.log.file.TreeFilter;
import io.catamount.consumer.internal.log.segment.AppendFile;
import io.catamount.consumer.internal.log.segment.BlockFinder;
import io.catamount.consumer.internal.log.segment.FileCursor;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.ProducerSequences;
import io.catamount.consumer.internal.log.segment.ReplayedBlocks;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.SegmentWriter;
import io.catamount.consumer.internal.log.segment.TailCache;
import io.catamount.consumer.internal.schema.ArchivedRecord;
import io.catamount.consumer.internal.schema.ResumePoint;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One partition of Kafka, as its owner reads it: cleared of repeats, added to the totals, and indexed in local segments.
 *
 * <p>Kafka is the durable copy, so nothing here is forced, and all local segments are thrown away at a start. What the
 * store keeps is a <i>resume point</i>. It moves past a segment only when that is on the {@link SegmentArchive} and every analyzer has
 * saved its trees. From there any owner works out the same entries, with the same offsets, as the one before it did.
 *
 * <p>An offset is a quarter of a millisecond of the time of receipt, raised above the last where need be, and then the
 * partition's number. So entries of all partitions have one order, which searches page by.
 *
 * <p>One thread takes records, seals and closes. Any may call the rest.
 */
public final class PartitionLog implements TraceLog, Closeable {
    public static final int MAX_PARTITIONS = 1_024;

    private static final int FORMAT = 1;
    private static final int TICKS_PER_MILLI = 4;

    /** A tree stays in Kafka alone for up to this long, so Kafka must keep its records for longer. */
    public static final long SEGMENT_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** What all partitions of one server share. */
    public record Config(
            Store store, SegmentArchive archive, String topicId, long segmentBytes, MemoryPlan memory, Clock clock) {}

    /** A segment that waits for the archive, and the point after it. */
    private record Sealed(Segment segment, ResumePoint after) {}

    final int number;

    private final Config config;
    private final SegmentDirectory local;
    private final Path scratch;
    private final ArchivedSegments archived;
    private final TailCache tail;
    private final ReplayedBlocks replayed = new ReplayedBlocks();
    private final LogRecord.Encoder encoder = new LogRecord.Encoder();
    private final ProducerSequences producers = new ProducerSequences();
    private final Queue<Sealed> sealed = new ConcurrentLinkedQueue<>();
    private final Runnable onEntry;
    private final long fence;

    /** Guards the lease, and is held through an upload. */
    private final Object archiveLock = new Object();

    private Lease lease;
    private @Nullable SegmentWriter active;
    private long activeSinceMillis;
    private long joiningSender;
    private boolean strayRequest;
    private volatile long lastOffset;
    private volatile long nextKafkaOffset;
    private volatile TreeTotals totals = TreeTotals.EMPTY;
    private volatile LogPosition end = LogPosition.BEGINNING;
    private volatile boolean behind = true;
    private volatile boolean closed;

    /** Claims the partition in the store. {@code onEntry} is told of each new entry. */
    public PartitionLog(int number, Path directory, Config config, Runnable onEntry) throws IOException {
        this.number = number;
        this.config = config;
        this.onEntry = onEntry;
        lease = config.store.claim(leaseName("traces/", number));
        fence = lease.fence();
        ResumePoint saved = ResumePoint.parseFrom(lease.state());
        if (saved.getFormat() > FORMAT) {
            throw new NewerFormatException("the store's " + lease.name(), saved.getFormat(), FORMAT);
        }
        archived = new ArchivedSegments(
                config.archive, directory.resolve("indexes"), saved, config.memory.archivedRecordBytes());
        local = SegmentDirectory.emptied(directory.resolve("open"));
        scratch = directory.resolve("thinning");
        lastOffset = saved.getLastOffset();
        if (lastOffset > 0) {
            totals = TreeTotals.readFrom(new ByteSource(saved.getTotals().toByteArray()));
            producers.readFrom(new ByteSource(saved.getProducers().toByteArray()));
        }
        nextKafkaOffset = saved.getTopicId().equals(config.topicId) ? saved.getNextKafkaOffset() : 0;
        tail = new TailCache(lastOffset + 1, 1);
    }

    public int number() {
        return number;
    }

    public static String leaseName(String reader, int partition) {
        return reader + "@" + partition;
    }

    /** About when the entry at this offset was received. */
    public static long millisOf(long offset) {
        return offset / MAX_PARTITIONS / TICKS_PER_MILLI;
    }

    /** Takes the next record of the partition. It waits a while for readers that are slow. */
    public void take(long kafkaOffset, byte[] value) throws IOException, InterruptedException {
        KafkaEnvelope envelope;
        Block block;
        try {
            envelope = KafkaEnvelope.parse(value);
            block = envelope.packed().unpack();
            block.trees();
        } catch (MalformedException e) {
            block = new BlockBuilder()
                    .refuse(
                            RefusalReason.MALFORMED,
                            "",
                            "",
                            "Kafka's record " + kafkaOffset + " of partition " + number + ": " + e.getMessage())
                    .seal();
            envelope = new KafkaEnvelope(0, 0, lastOffset > 0 ? millisOf(lastOffset) : 1, PackedBlock.of(block));
        }
        if (admit(envelope, block)) {
            append(envelope, block);
        }
        nextKafkaOffset = kafkaOffset + 1;
        if (active != null && active.isFull(config.segmentBytes)) {
            seal();
        }
    }

    /** An empty block of joins is how a server takes the partition's OTLP over. */
    private void watchOtlpSenders(long sender, Block block) {
        if (block.join() != Join.JOIN_NONE && block.treeCount() == 0) {
            joiningSender = sender;
            strayRequest = false;
        } else if (block.sequence() == 0 && block.producer() != 0 && sender != joiningSender) {
            strayRequest = true;
        }
    }

    /** Adds the block to the totals, unless it was only the server that sent it again. False if it is any kind of repeat. */
    private boolean admit(KafkaEnvelope envelope, Block block) {
        synchronized (producers) {
            if (producers.has(envelope.sender(), envelope.serial())) {
                return false;
            }
            producers.note(envelope.sender(), envelope.serial());
            if (producers.has(block)) {
                totals = totals.plusDuplicate(block);
                return false;
            }
            producers.note(block.producer(), block.sequence());
            totals = totals.plus(block);
            watchOtlpSenders(envelope.sender(), block);
            return true;
        }
    }

    private void append(KafkaEnvelope envelope, Block block) throws IOException, InterruptedException {
        long tick = Math.max(lastOffset / MAX_PARTITIONS + 1, envelope.receivedMillis() * TICKS_PER_MILLI);
        LogEntry entry = new LogEntry(
                number,
                tick * MAX_PARTITIONS + number,
                envelope.receivedMillis(),
                totals.accepted() - block.receivedTrees(),
                block);
        if (active == null) {
            Segment segment =
                    new Segment(local.directory, entry.offset() - 1, entry.receivedMillis(), entry.treesBefore());
            active = SegmentWriter.create(
                    segment,
                    new TreeTotals(entry.treesBefore(), 0, Map.of()),
                    new ProducerSequences(),
                    AppendFile::unforced,
                    encoder);
            activeSinceMillis = config.clock.millis();
            local.add(segment);
        }
        active.write(entry, totals, envelope.packed());
        active.force();
        lastOffset = entry.offset();
        tail.publish(entry);
        end = end.after(entry);
        onEntry.run();
    }

    public void sealIfOld() throws IOException {
        if (config.clock.millis() - activeSinceMillis >= SEGMENT_MILLIS) {
            seal();
        }
    }

    public void seal() throws IOException {
        try (SegmentWriter full = active) {
            if (full != null) {
                active = null;
                full.saveIndex();
                sealed.add(new Sealed(full.segment(), here()));
            }
        }
    }

    private ResumePoint here() {
        ByteSink encodedTotals = new ByteSink();
        totals.writeTo(encodedTotals);
        ByteSink senders = new ByteSink();
        synchronized (producers) {
            producers.writeTo(senders);
        }
        return ResumePoint.newBuilder()
                .setFormat(FORMAT)
                .setTopicId(config.topicId)
                .setNextKafkaOffset(nextKafkaOffset)
                .setLastOffset(lastOffset)
                .setTotals(ByteString.copyFrom(encodedTotals.toByteArray()))
                .setProducers(ByteString.copyFrom(senders.toByteArray()))
                .build();
    }

    /** Moves the sealed segments that lie before this offset to the archive, and the resume point past them. */
    public void archiveBefore(long offset) throws IOException {
        synchronized (archiveLock) {
            for (Sealed next; !closed && (next = sealed.peek()) != null && next.after.getLastOffset() < offset; ) {
                ArchivedRecord record = archived.upload(next.segment, millisOf(next.after.getLastOffset()), false);
                Lease moved = lease.next(archived.describeIn(next.after.toBuilder())
                        .addArchived(record)
                        .build()
                        .toByteArray());
                config.store.commit(List.of(moved), List.of(), Map.of());
                lease = moved;
                archived.add(record);
                sealed.remove();
                local.delete(next.segment);
            }
        }
    }

    /**
     * Thins or drops the oldest of this partition's archived segments that is in the surplus. False if none is. For one thread at a
     * time.
     */
    public boolean trimOldest(ArchiveSurplus surplus, TreeFilter notable) throws IOException {
        for (ArchivedRecord record : closed ? List.<ArchivedRecord>of() : archived.records()) {
            Long bytes = surplus.toThin().get(record.getKey());
            if (bytes != null) {
                thin(record, bytes, notable);
                return true;
            } else if (surplus.toDrop().contains(record.getKey())) {
                replace(record, null);
                return true;
            }
        }
        return false;
    }

    private void thin(ArchivedRecord record, long bytes, TreeFilter notable) throws IOException {
        SegmentDirectory whole = SegmentDirectory.emptied(scratch.resolve("whole"));
        SegmentDirectory kept = SegmentDirectory.emptied(scratch.resolve("kept"));
        try {
            Segment source = archived.download(record, bytes, whole.directory);
            boolean anyKept = SegmentThinner.copy(source, record.getEndMillis(), notable, kept);
            replace(record, anyKept ? kept.oldest() : null);
        } catch (NoSuchFileException gone) {
            replace(record, null);
        } finally {
            SegmentDirectory.emptied(whole.directory);
            SegmentDirectory.emptied(kept.directory);
        }
    }

    /** The store learns of it before the old files go, so that a crash leaves only files that expire by their time. */
    private void replace(ArchivedRecord old, @Nullable Segment kept) throws IOException {
        synchronized (archiveLock) {
            if (closed) {
                return;
            }
            ArchivedRecord thinned = kept == null ? null : archived.upload(kept, old.getEndMillis(), true);
            Lease next =
                    lease.next(archived.describeReplaced(ResumePoint.parseFrom(lease.state()).toBuilder(), old, thinned)
                            .build()
                            .toByteArray());
            config.store.commit(List.of(next), List.of(), Map.of());
            lease = next;
            archived.replace(old, thinned);
        }
    }

    /** Forgets the archived segments that ended before this time, and fetches the indexes of the rest. */
    public void refreshArchive(long beforeMillis) throws IOException {
        archived.refresh(beforeMillis, () -> closed);
    }

    /** The heap for the newest entries, which readers that keep up share. */
    public void resizeTailCache(long bytes) {
        tail.resize(bytes);
    }

    public void setBehind(boolean isBehind) {
        behind = isBehind;
    }

    public boolean isBehind() {
        return behind;
    }

    /** Higher for a later owner. */
    public long fence() {
        return fence;
    }

    public long nextKafkaOffset() {
        return nextKafkaOffset;
    }

    /** When the last entry was received, or 0. */
    public long lastMillis() {
        return millisOf(lastOffset);
    }

    public TreeTotals totals() {
        return totals;
    }

    public boolean hasRequest(long fingerprint) {
        synchronized (producers) {
            return producers.hasRequest(fingerprint);
        }
    }

    public long highestSequence(long producer) {
        synchronized (producers) {
            return producers.highestOf(producer);
        }
    }

    /** Whether another server has logged an OTLP request since the last one took the partition's OTLP over. */
    public boolean hasStrayRequest() {
        synchronized (producers) {
            return strayRequest;
        }
    }

    public long diskBytes() {
        return local.diskBytes() + archived.diskBytes();
    }

    /** The size of the segments that wait for the archive. */
    public long sealedBytes() {
        return sealed.stream().mapToLong(waiting -> waiting.segment.diskBytes()).sum();
    }

    LogPosition end() {
        return end;
    }

    LogCursor openCursor(LogPosition from) {
        return new FileCursor(number, local, tail, replayed, from.nextOffset(number), cursor -> {});
    }

    @Override
    public void locate(TreeKeys keys, BlockVisitor visitor) throws IOException {
        new BlockFinder(local, archived).locate(keys, visitor);
    }

    @Override
    public void search(BlockQuery query, long last, BlockVisitor visitor) throws IOException {
        new BlockFinder(local, archived).search(query, last, visitor);
    }

    @Override
    public void scan(BlockQuery query, BlockVisitor visitor) throws IOException {
        new BlockFinder(local, archived.whole()).search(query, Long.MAX_VALUE, visitor);
    }

    @Override
    public OptionalLong expiredBeforeMillis() {
        return archived.expiredBeforeMillis();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        synchronized (archiveLock) {
            try (encoder;
                    SegmentWriter unsealed = active) {
                active = null;
            }
        }
    }
}
