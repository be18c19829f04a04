package io.catamount.server.internal.prometheus;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.report.BadQueryException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.compression.DecompressionException;
import io.netty.handler.codec.compression.Snappy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Bytes in Snappy's block format: their length, and then literals and copies. A copy refers only backwards, so pieces that were
 * compressed apart can be joined, and a large block is never held uncompressed. For one thread.
 */
final class SnappyBlock {
    /** Netty's encoder keeps positions in shorts. */
    private static final int PIECE_BYTES = Short.MAX_VALUE;

    private final List<byte[]> pieces = new ArrayList<>();
    private final ByteBuf pending =
            Unpooled.wrappedBuffer(new byte[PIECE_BYTES]).clear();
    private int length;

    static byte[] decompress(byte[] block, int maxBytes) {
        try {
            long declared = CodedInputStream.newInstance(block).readRawVarint64();
            if (declared > maxBytes) {
                throw new BadQueryException("the body is over " + (maxBytes >> 10) + " KB once it is decompressed");
            }
            if (declared >= 0) {
                byte[] plain = new byte[(int) declared];
                ByteBuf in = Unpooled.wrappedBuffer(block);
                ByteBuf out = Unpooled.wrappedBuffer(plain).clear();
                new Snappy().decode(in, out);
                if (!in.isReadable() && out.writerIndex() == declared) {
                    return plain;
                }
            }
        } catch (IOException | DecompressionException | IndexOutOfBoundsException | IllegalArgumentException e) {
            // It is refused below, like a block that is cut short.
        }
        throw new BadQueryException("the body is not in Snappy's block format");
    }

    /** Before compression. */
    int length() {
        return length;
    }

    void write(byte[] bytes) {
        length = Math.addExact(length, bytes.length);
        for (int at = 0; at < bytes.length; ) {
            int count = Math.min(bytes.length - at, pending.writableBytes());
            pending.writeBytes(bytes, at, count);
            at += count;
            if (!pending.isWritable()) {
                compressPending();
            }
        }
    }

    void writeVarint(int value) {
        write(varint(value));
    }

    void append(SnappyBlock other) {
        compressPending();
        other.compressPending();
        pieces.addAll(other.pieces);
        length = Math.addExact(length, other.length);
    }

    byte[] toBytes() {
        compressPending();
        byte[] header = varint(length);
        ByteBuffer block = ByteBuffer.allocate(
                header.length + pieces.stream().mapToInt(piece -> piece.length).sum());
        block.put(header);
        pieces.forEach(block::put);
        return block.array();
    }

    private void compressPending() {
        int count = pending.readableBytes();
        if (count > 0) {
            // Room for the worst case, which is the bytes themselves and a tag for each run of them.
            ByteBuf piece = Unpooled.wrappedBuffer(new byte[2 * count + 32]).clear();
            new Snappy().encode(pending, piece, count);
            pieces.add(ByteBufUtil.getBytes(piece.skipBytes(CodedOutputStream.computeUInt32SizeNoTag(count))));
            pending.clear();
        }
    }

    private static byte[] varint(int value) {
        ByteSink sink = new ByteSink();
        sink.writeVarint(value);
        return sink.toByteArray();
    }
}
