package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A 64-bit hash that is never zero, made of two CRCs because processors have instructions for those. */
public final class BytesHash {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private BytesHash() {}

    public static long of(byte[] bytes, int length) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(bytes, 0, length);
        low.update(bytes, 0, length);
        long both = (high.getValue() << Integer.SIZE | low.getValue()) + length;
        return both == 0 ? 1 : both;
    }

    /** A hash of both, whose every bit depends on each. */
    public static long mix(long first, long second) {
        long mixed = (Long.rotateLeft(first * MIX, 31) + second) * MIX;
        mixed = (mixed ^ (mixed >>> 32)) * MIX;
        return mixed ^ (mixed >>> 29);
    }

    public static long of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return of(bytes, bytes.length);
    }
}
