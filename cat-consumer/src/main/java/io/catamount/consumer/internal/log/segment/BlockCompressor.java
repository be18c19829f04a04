package io.catamount.consumer.internal.log.segment;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.catamount.common.block.Block;
import io.catamount.common.schema.BlockRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * Compresses a block into one zstd frame. W3C ids are random, and would spoil the entropy code that they shared with other
 * columns, so the stream is flushed around them. That saves 4% of an OTLP block. For one thread.
 */
final class BlockCompressor implements AutoCloseable {
    private static final int MIN_RANDOM_BYTES = 512;

    /** Only buffers outside the heap can be flushed. A larger block has many entropy codes anyway. */
    private static final int MAX_FLUSHED_BYTES = 256 << 10;

    private static final int FLUSH_BYTES = 64;

    private final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(1);
    private ByteBuffer input = ByteBuffer.allocate(0);
    private ByteBuffer output = input;

    static int bound(int plainBytes) {
        return (int) Zstd.compressBound(plainBytes) + FLUSH_BYTES;
    }

    /** Returns the length. The target must have room for the {@link #bound}. */
    int compress(Block block, byte[] target, int at) {
        byte[] plain = block.bytes();
        try {
            if (plain.length <= MAX_FLUSHED_BYTES && flushAroundIds(plain)) {
                compressUpTo(plain.length, EndDirective.END);
                output.get(0, target, at, output.position());
                return output.position();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return context.compressByteArray(target, at, target.length - at, plain, 0, plain.length);
    }

    /** False, with nothing begun, if the block has few ids. */
    private boolean flushAroundIds(byte[] plain) throws IOException {
        boolean begun = false;
        for (CodedInputStream fields = CodedInputStream.newInstance(plain); !fields.isAtEnd(); ) {
            int start = fields.getTotalBytesRead();
            int tag = fields.readTag();
            fields.skipField(tag);
            int field = WireFormat.getTagFieldNumber(tag);
            if ((field == BlockRecord.TREE_W3C_IDS_FIELD_NUMBER || field == BlockRecord.SPAN_W3C_IDS_FIELD_NUMBER)
                    && fields.getTotalBytesRead() - start >= MIN_RANDOM_BYTES) {
                if (!begun) {
                    begin(plain);
                    begun = true;
                }
                compressUpTo(start, EndDirective.FLUSH);
                compressUpTo(fields.getTotalBytesRead(), EndDirective.FLUSH);
            }
        }
        return begun;
    }

    private void begin(byte[] plain) {
        if (input.capacity() == 0) {
            input = ByteBuffer.allocateDirect(MAX_FLUSHED_BYTES);
            output = ByteBuffer.allocateDirect(bound(MAX_FLUSHED_BYTES));
        }
        input.clear().put(0, plain);
        output.clear();
    }

    private void compressUpTo(int end, EndDirective directive) {
        if (!context.compressDirectByteBufferStream(output, input.limit(end), directive)) {
            throw new IllegalStateException("a compressed block is larger than its bound");
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
