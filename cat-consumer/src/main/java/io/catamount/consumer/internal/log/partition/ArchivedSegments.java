package io.catamount.consumer.internal.log.partition;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.log.index.SavedIndex;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.SegmentTier;
import io.catamount.consumer.internal.schema.ArchivedRecord;
import io.catamount.consumer.internal.schema.ResumePoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition's segments on the {@link SegmentArchive}. Their indexes are copied to this disk. Safe for any thread. */
final class ArchivedSegments implements SegmentTier {
    private static final int PIECE_BYTES = 4 << 20;

    /** Enough for most records, so that one costs one request. */
    private static final int READ_AHEAD_BYTES = 256 << 10;

    private final SegmentArchive archive;
    private final Path indexes;
    private final long maxRecordBytes;
    private final ConcurrentNavigableMap<Long, ArchivedSegment> byOffset = new ConcurrentSkipListMap<>();
    private final AtomicLong expiredBeforeMillis;

    ArchivedSegments(SegmentArchive archive, Path indexes, ResumePoint saved, long maxRecordBytes) throws IOException {
        this.maxRecordBytes = maxRecordBytes;
        this.archive = archive;
        this.indexes = Files.createDirectories(indexes);
        expiredBeforeMillis = new AtomicLong(saved.getExpiredBeforeMillis());
        saved.getArchivedList().forEach(this::add);
        Set<Path> wanted =
                byOffset.values().stream().map(segment -> segment.indexFile).collect(Collectors.toSet());
        try (Stream<Path> files = Files.list(indexes)) {
            for (Path file : files.filter(file -> !wanted.contains(file)).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Uploads a segment, which is not among these until it is {@link #add}ed. */
    ArchivedRecord upload(Segment segment, long endMillis, boolean thinned) throws IOException {
        String key = archive.put(segment.path, segment.indexPath, endMillis, thinned);
        Files.copy(segment.indexPath, indexFileOf(key));
        return ArchivedRecord.newBuilder()
                .setKey(key)
                .setFirstOffset(segment.firstOffset)
                .setEndMillis(endMillis)
                .setThinned(thinned)
                .setIndexBytes(Files.size(segment.indexPath))
                .build();
    }

    void add(ArchivedRecord record) {
        byOffset.put(record.getFirstOffset(), new ArchivedSegment(record));
    }

    /** Oldest first. */
    List<ArchivedRecord> records() {
        return byOffset.values().stream().map(segment -> segment.record).toList();
    }

    /** Copies a segment's log, of this size, into a directory that has no other. */
    Segment download(ArchivedRecord record, long bytes, Path directory) throws IOException {
        try (OutputStream copy = Files.newOutputStream(new Segment(directory, record.getFirstOffset(), 0, 0).path)) {
            for (long at = 0; at < bytes; at += PIECE_BYTES) {
                copy.write(archive.read(record.getKey() + ".log", at, PIECE_BYTES));
            }
        }
        return requireNonNull(new SegmentDirectory(directory).oldest());
    }

    /** The point as it would be once {@link #replace} has been called with the same. */
    ResumePoint.Builder describeReplaced(
            ResumePoint.Builder point, ArchivedRecord old, @Nullable ArchivedRecord thinned) {
        point.clearArchived();
        for (ArchivedRecord record : records()) {
            ArchivedRecord next = record.equals(old) ? thinned : record;
            if (next != null) {
                point.addArchived(next);
            }
        }
        return point.setExpiredBeforeMillis(Math.max(expiredBeforeMillis.get(), old.getEndMillis() + 1));
    }

    /** Puts what is left of a segment in its place, if anything is, and removes it from the archive. */
    void replace(ArchivedRecord old, @Nullable ArchivedRecord thinned) throws IOException {
        ArchivedSegment leaving = byOffset.get(old.getFirstOffset());
        expiredBeforeMillis.accumulateAndGet(old.getEndMillis() + 1, Math::max);
        if (thinned != null) {
            add(thinned);
        }
        if (leaving != null) {
            leaving.forget();
        }
        archive.delete(old.getKey());
    }

    /** Those that have not been thinned. */
    SegmentTier whole() {
        return new SegmentTier() {
            @Override
            public Set<Long> firstOffsets() {
                return byOffset.keySet();
            }

            @Override
            public @Nullable Indexed startingAt(long firstOffset) {
                ArchivedSegment segment = byOffset.get(firstOffset);
                return segment == null || segment.record.getThinned() ? null : segment;
            }
        };
    }

    ResumePoint.Builder describeIn(ResumePoint.Builder point) {
        byOffset.values().forEach(segment -> point.addArchived(segment.record));
        return point.setExpiredBeforeMillis(expiredBeforeMillis.get());
    }

    /** Forgets those that ended before this time or have left the archive, and fetches the others' indexes, newest first. */
    void refresh(long beforeMillis, BooleanSupplier stopping) throws IOException {
        for (ArchivedSegment oldest : byOffset.values()) {
            if (oldest.record.getEndMillis() >= beforeMillis && oldest.exists()) {
                break;
            }
            oldest.forget();
        }
        for (ArchivedSegment segment : byOffset.descendingMap().values()) {
            if (!stopping.getAsBoolean()) {
                segment.index();
            }
        }
    }

    OptionalLong expiredBeforeMillis() {
        long millis = expiredBeforeMillis.get();
        return millis == 0 ? OptionalLong.empty() : OptionalLong.of(millis);
    }

    long diskBytes() {
        return byOffset.values().stream()
                .mapToLong(segment -> segment.record.getIndexBytes())
                .sum();
    }

    @Override
    public Set<Long> firstOffsets() {
        return byOffset.keySet();
    }

    @Override
    public @Nullable Indexed startingAt(long firstOffset) {
        return byOffset.get(firstOffset);
    }

    private Path indexFileOf(String key) {
        return indexes.resolve(key.replace('/', '-') + ".idx");
    }

    private final class ArchivedSegment implements Indexed, Records {
        final ArchivedRecord record;
        final Path indexFile;
        private @Nullable SavedIndex index;

        ArchivedSegment(ArchivedRecord record) {
            this.record = record;
            indexFile = indexFileOf(record.getKey());
        }

        @Override
        public <T> T ask(Question<T> question) throws IOException {
            SavedIndex known = index();
            try {
                return question.ask(known);
            } catch (IOException damagedHere) {
                return question.ask(download());
            }
        }

        synchronized SavedIndex index() throws IOException {
            if (index == null) {
                index = SavedIndex.load(indexFile);
            }
            return index != null ? index : download();
        }

        private synchronized SavedIndex download() throws IOException {
            index = null;
            try (OutputStream copy = Files.newOutputStream(indexFile)) {
                for (long at = 0; at < record.getIndexBytes(); at += PIECE_BYTES) {
                    copy.write(read(".idx", at, PIECE_BYTES));
                }
            }
            index = SavedIndex.load(indexFile);
            if (index == null) {
                throw new IOException("the index of the segment " + record.getKey() + " is damaged");
            }
            return index;
        }

        boolean exists() throws IOException {
            try {
                open().close();
                return true;
            } catch (NoSuchFileException gone) {
                return false;
            }
        }

        @Override
        public Records open() throws IOException {
            LogRecord.checkVersion(ByteBuffer.wrap(read(".log", 0, LogRecord.SEGMENT_HEADER_BYTES)), record.getKey());
            return this;
        }

        @Override
        public LogRecord at(int position) throws IOException {
            byte[] bytes = read(".log", position, READ_AHEAD_BYTES);
            ByteBuffer header = ByteBuffer.wrap(bytes);
            int length = LogRecord.bodyLength(header);
            if (length > 0 && length < maxRecordBytes) {
                ByteArrayOutputStream whole = new ByteArrayOutputStream();
                int end = LogRecord.HEADER_BYTES + length;
                whole.write(bytes, LogRecord.HEADER_BYTES, Math.min(end, bytes.length) - LogRecord.HEADER_BYTES);
                for (int at = bytes.length; at < end; at += PIECE_BYTES) {
                    whole.writeBytes(read(".log", (long) position + at, Math.min(PIECE_BYTES, end - at)));
                }
                byte[] body = whole.toByteArray();
                if (LogRecord.isSound(header, body)) {
                    return new LogRecord(position, body);
                }
            }
            throw new IOException(
                    "the block at byte " + position + " of the segment " + record.getKey() + " is damaged");
        }

        private byte[] read(String suffix, long position, int length) throws IOException {
            try {
                return archive.read(record.getKey() + suffix, position, length);
            } catch (NoSuchFileException e) {
                forget();
                throw e;
            }
        }

        void forget() throws IOException {
            expiredBeforeMillis.accumulateAndGet(record.getEndMillis() + 1, Math::max);
            byOffset.remove(record.getFirstOffset(), this);
            Files.deleteIfExists(indexFile);
        }

        @Override
        public void close() {
            // It holds nothing open.
        }
    }
}
