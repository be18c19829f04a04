package io.catamount.consumer.internal.log.segment;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.PackedBlock;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.index.FileBytes;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One block as a segment stores it. Fixed-size numbers are big-endian; the others are varints.
 *
 * <pre>
 * segment = "CATL" version(4) record*
 * record  = sync(4) bodyLength(4) crc32c(4) body
 * body    = offset receivedMillis totals producers blockLength zstd(block)
 * </pre>
 *
 * The totals include this block. The producers are the block's own, or in a segment's first record all so far.
 * The sync word lets a reader find the next record after a damaged one.
 */
public final class LogRecord {
    static final int SEGMENT_MAGIC = 0x4341544C;
    static final int SEGMENT_VERSION = 1;
    public static final int SEGMENT_HEADER_BYTES = 8;
    static final int SYNC = 0xCA7B10C5;
    public static final int HEADER_BYTES = 12;

    public final int position;
    public final long offset;
    public final long receivedMillis;
    public final TreeTotals totals;
    private final byte[] body;
    private final int producersStart;
    private final int producersEnd;
    private final PackedBlock packed;

    /** Takes a body whose checksum has been verified. */
    public LogRecord(int position, byte[] body) {
        ByteSource source = new ByteSource(body);
        this.position = position;
        this.body = body;
        offset = source.readVarint();
        receivedMillis = source.readVarint();
        totals = TreeTotals.readFrom(source);
        producersStart = source.skipSized();
        producersEnd = source.position();
        packed = new PackedBlock(source.readBelow(Integer.MAX_VALUE), body, source.position(), body.length);
    }

    ByteSource producers() {
        return new ByteSource(body, producersStart, producersEnd);
    }

    public LogEntry entry() throws IOException {
        return entry(block());
    }

    LogEntry entry(Block block) {
        // A thinned segment keeps no totals.
        long treesBefore = Math.max(0, totals.accepted() - block.receivedTrees());
        return new LogEntry(LogEntry.ONLY_PARTITION, offset, receivedMillis, treesBefore, block);
    }

    public Block block() throws IOException {
        try {
            return packed.unpack();
        } catch (MalformedException e) {
            throw new IOException("the block at offset " + offset + " cannot be read: " + e.getMessage(), e);
        }
    }

    public static void checkVersion(ByteBuffer segmentHeader, Object name) throws NewerFormatException {
        if (segmentHeader.remaining() == SEGMENT_HEADER_BYTES
                && segmentHeader.getInt(0) == SEGMENT_MAGIC
                && segmentHeader.getInt(4) > SEGMENT_VERSION) {
            throw new NewerFormatException(name, segmentHeader.getInt(4), SEGMENT_VERSION);
        }
    }

    /** Not positive if no record begins with these bytes. */
    public static int bodyLength(ByteBuffer header) {
        return header.remaining() < HEADER_BYTES || header.getInt(0) != SYNC ? 0 : header.getInt(4);
    }

    public static boolean isSound(ByteBuffer header, byte[] body) {
        return FileBytes.checksum(body, 0, body.length) == header.getInt(8);
    }

    /** Makes records, reusing its buffer. For one thread. */
    public static final class Encoder implements AutoCloseable {
        private static final int KEPT_BYTES = 2 << 20;

        private final BlockCompressor compressor = new BlockCompressor();
        private final ByteSink fields = new ByteSink();
        private byte[] kept = new byte[0];

        /** The result is good until the next call. */
        ByteBuffer encode(
                long offset, long receivedMillis, TreeTotals totals, ProducerSequences producers, Block block) {
            byte[] bytes = block.bytes();
            int start = writeFields(offset, receivedMillis, totals, producers, bytes.length);
            byte[] record = bufferOf(start + BlockCompressor.bound(bytes.length));
            return frame(record, start + compressor.compress(block, record, start));
        }

        /** The same, for a block that is compressed already. */
        ByteBuffer encode(LogEntry entry, TreeTotals totals, PackedBlock packed) {
            int start = writeFields(
                    entry.offset(), entry.receivedMillis(), totals, new ProducerSequences(), packed.length());
            int size = packed.to() - packed.from();
            byte[] record = bufferOf(start + size);
            System.arraycopy(packed.bytes(), packed.from(), record, start, size);
            return frame(record, start + size);
        }

        /** Returns where the compressed block starts. */
        private int writeFields(
                long offset, long receivedMillis, TreeTotals totals, ProducerSequences producers, int blockLength) {
            fields.truncate(0);
            fields.writeVarint(offset);
            fields.writeVarint(receivedMillis);
            totals.writeTo(fields);
            producers.writeTo(fields);
            fields.writeVarint(blockLength);
            return HEADER_BYTES + fields.size();
        }

        private ByteBuffer frame(byte[] record, int end) {
            System.arraycopy(fields.array(), 0, record, HEADER_BYTES, fields.size());
            return ByteBuffer.wrap(record, 0, end)
                    .putInt(0, SYNC)
                    .putInt(4, end - HEADER_BYTES)
                    .putInt(8, FileBytes.checksum(record, HEADER_BYTES, end));
        }

        private byte[] bufferOf(int size) {
            if (size > KEPT_BYTES) {
                return new byte[size];
            }
            if (size > kept.length) {
                kept = new byte[Math.min(KEPT_BYTES, 2 * size)];
            }
            return kept;
        }

        @Override
        public void close() {
            compressor.close();
        }
    }
}
