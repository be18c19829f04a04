package io.catamount.consumer.log;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import io.catamount.common.block.Block;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * One block as a segment stores it. Fixed-size numbers are big-endian; the others are varints.
 *
 * <pre>
 * segment = "CATL" version(4) record*
 * record  = sync(4) bodyLength(4) crc32c(4) body
 * body    = offset receivedMillis ledger producers blockLength zstd(block)
 * </pre>
 *
 * The ledger includes this block. The producers are the block's own, or in a segment's first record all so far.
 * The sync word lets a reader find the next record after a damaged one.
 */
final class LogRecord {
    static final int SEGMENT_MAGIC = 0x4341544C;
    static final int SEGMENT_VERSION = 1;
    static final int SEGMENT_HEADER_BYTES = 8;
    static final int SYNC = 0xCA7B10C5;
    static final int HEADER_BYTES = 12;

    final int position;
    final long offset;
    final long receivedMillis;
    final Ledger ledger;
    private final byte[] body;
    private final int producersStart;
    private final int producersEnd;
    private final int blockLength;
    private final int compressedStart;

    /** Takes a body whose checksum has been verified. */
    LogRecord(int position, byte[] body) {
        ByteSource source = new ByteSource(body);
        this.position = position;
        this.body = body;
        offset = source.readVarint();
        receivedMillis = source.readVarint();
        ledger = Ledger.readFrom(source);
        producersStart = source.skipSized();
        producersEnd = source.position();
        blockLength = source.readBelow(Integer.MAX_VALUE);
        compressedStart = source.position();
    }

    ByteSource producers() {
        return new ByteSource(body, producersStart, producersEnd);
    }

    LogEntry entry() throws IOException {
        return entry(block());
    }

    LogEntry entry(Block block) {
        // A thinned segment keeps no books.
        long treesBefore = Math.max(0, ledger.accepted() - block.receivedTrees());
        return new LogEntry(FileMessageLog.PARTITION, offset, receivedMillis, treesBefore, block);
    }

    Block block() throws IOException {
        byte[] bytes = new byte[blockLength];
        try {
            Zstd.decompressByteArray(bytes, 0, blockLength, body, compressedStart, body.length - compressedStart);
            return Block.parse(bytes);
        } catch (ZstdException | MalformedException e) {
            throw new IOException("the block at offset " + offset + " cannot be read: " + e.getMessage(), e);
        }
    }

    static int checksum(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }

    /** Makes records, reusing its buffer. For one thread. */
    static final class Encoder implements AutoCloseable {
        private static final int KEPT_BYTES = 2 << 20;

        private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1);
        private final ByteSink fields = new ByteSink();
        private byte[] kept = new byte[0];

        /** The result is good until the next call. */
        ByteBuffer encode(long offset, long receivedMillis, Ledger ledger, Producers producers, Block block) {
            byte[] bytes = block.bytes();
            fields.truncate(0);
            fields.writeVarint(offset);
            fields.writeVarint(receivedMillis);
            ledger.writeTo(fields);
            producers.writeTo(fields);
            fields.writeVarint(bytes.length);
            int start = HEADER_BYTES + fields.size();
            byte[] record = bufferOf(start + (int) Zstd.compressBound(bytes.length));
            System.arraycopy(fields.array(), 0, record, HEADER_BYTES, fields.size());
            int end =
                    start + compressor.compressByteArray(record, start, record.length - start, bytes, 0, bytes.length);
            return ByteBuffer.wrap(record, 0, end)
                    .putInt(0, SYNC)
                    .putInt(4, end - HEADER_BYTES)
                    .putInt(8, checksum(record, HEADER_BYTES, end));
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
