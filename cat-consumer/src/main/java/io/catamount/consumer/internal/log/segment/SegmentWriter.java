package io.catamount.consumer.internal.log.segment;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.PackedBlock;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.index.OpenIndex;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Appends to one segment. Nothing is visible to readers until it has been forced. For one thread. */
public final class SegmentWriter implements Closeable {
    private final Segment segment;
    private final AppendFile file;
    private final LogRecord.Encoder encoder;
    private final OpenIndex index = new OpenIndex();
    private final List<Written> unforced = new ArrayList<>();
    private long size;
    private long openingBytes;

    private record Written(Block block, long offset, int position) {}

    private SegmentWriter(Segment segment, AppendFile file, LogRecord.Encoder encoder) {
        this.segment = segment;
        this.file = file;
        this.encoder = encoder;
        segment.useOpenIndex(index);
    }

    /** Durably creates the segment with its first record, or leaves no file behind. */
    public static SegmentWriter create(
            Segment segment,
            TreeTotals totals,
            ProducerSequences producers,
            AppendFile.Opener opener,
            LogRecord.Encoder encoder)
            throws IOException {
        SegmentWriter writer = new SegmentWriter(segment, opener.create(segment.path), encoder);
        try {
            writer.append(ByteBuffer.allocate(LogRecord.SEGMENT_HEADER_BYTES)
                    .putInt(LogRecord.SEGMENT_MAGIC)
                    .putInt(LogRecord.SEGMENT_VERSION)
                    .flip());
            writer.append(encoder.encode(
                    segment.firstOffset, segment.createdMillis, totals, producers, new BlockBuilder().seal()));
            writer.force();
            writer.openingBytes = writer.size;
            try (FileChannel directory = FileChannel.open(requireNonNull(segment.path.getParent()))) {
                directory.force(true);
            }
            return writer;
        } catch (IOException e) {
            writer.close();
            segment.delete();
            throw e;
        }
    }

    public Segment segment() {
        return segment;
    }

    public boolean isFull(long maxBytes) {
        return size - openingBytes >= maxBytes || index.isFull();
    }

    public void write(long offset, long receivedMillis, TreeTotals totals, Block block) throws IOException {
        int position = Math.toIntExact(size);
        append(encoder.encode(offset, receivedMillis, totals, ProducerSequences.of(block), block));
        unforced.add(new Written(block, offset, position));
    }

    public void write(LogEntry entry, TreeTotals totals, PackedBlock packed) throws IOException {
        int position = Math.toIntExact(size);
        append(encoder.encode(entry, totals, packed));
        unforced.add(new Written(entry.block(), entry.offset(), position));
    }

    private void append(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        file.write(bytes, size);
        size += length;
    }

    public void force() throws IOException {
        file.force();
        segment.durableUpTo(size);
        unforced.forEach(written -> index.add(written.block, written.offset, written.position));
        unforced.clear();
    }

    /** Takes back all since the last force. After a failed force the system may have dropped any of it. */
    public void rewind() throws IOException {
        unforced.clear();
        size = segment.durableBytes();
        file.truncate(size);
    }

    public void saveIndex() throws IOException {
        segment.saveIndex(index);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
