package io.catamount.consumer.internal.zstd;

import static java.util.Objects.requireNonNullElseGet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Zstd at level 1. A new context asks the processor what it can do, which in a virtual machine takes longer than a small part does, so a
 * few are kept. Safe for any thread.
 */
public final class PooledZstd {
    private static final int ROOM_BYTES = 512 << 10;
    private static final Queue<Compressor> COMPRESSORS = new ArrayBlockingQueue<>(2);
    private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ArrayBlockingQueue<>(8);

    private static final class Compressor {
        final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(1);
        final byte[] room = new byte[ROOM_BYTES];
    }

    private PooledZstd() {}

    /** Compresses the first so many bytes. The result has so many zeros before the frame, for the caller's header. */
    public static byte[] compress(byte[] plain, int length, int headerBytes) {
        Compressor compressor = requireNonNullElseGet(COMPRESSORS.poll(), Compressor::new);
        try {
            int bound = (int) Zstd.compressBound(length);
            byte[] room = bound <= ROOM_BYTES ? compressor.room : new byte[bound];
            int packedBytes = compressor.context.compressByteArray(room, 0, room.length, plain, 0, length);
            byte[] packed = new byte[headerBytes + packedBytes];
            System.arraycopy(room, 0, packed, headerBytes, packedBytes);
            return packed;
        } finally {
            if (!COMPRESSORS.offer(compressor)) {
                compressor.context.close();
            }
        }
    }

    /** Returns the length. It throws {@code ZstdException} if the bytes are no frame, or one that is too long for the target. */
    public static int decompress(byte[] packed, int from, int length, byte[] target) {
        ZstdDecompressCtx context = requireNonNullElseGet(DECOMPRESSORS.poll(), ZstdDecompressCtx::new);
        try {
            return context.decompressByteArray(target, 0, target.length, packed, from, length);
        } finally {
            if (!DECOMPRESSORS.offer(context)) {
                context.close();
            }
        }
    }
}
