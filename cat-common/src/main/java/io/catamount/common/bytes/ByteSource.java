package io.catamount.common.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads what a {@link ByteSink} wrote. Every length is checked against the bytes left before it is used, and a bad
 * one throws {@link MalformedException}. For one thread at a time.
 */
public final class ByteSource {
    private final byte[] bytes;
    private final int end;
    private int at;

    public ByteSource(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteSource(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    public int position() {
        return at;
    }

    public int remaining() {
        return end - at;
    }

    /** The next byte, from 0 to 255. */
    public int readByte() {
        if (at >= end) {
            throw new MalformedException("a field runs past the end");
        }
        return bytes[at++] & 0xFF;
    }

    public long readVarint() {
        if (at < end && bytes[at] >= 0) {
            return bytes[at++];
        }
        return readLongVarint();
    }

    /** The same as {@link #readVarint}, but quicker where one byte is about as likely as two. */
    public long readSmallVarint() {
        int from = at;
        if (from + 2 > end || (bytes[from] & bytes[from + 1]) < 0) {
            return readLongVarint();
        }

        int more = bytes[from] >> 7;
        at = from + 1 - more;
        return (bytes[from] & 0x7F) | ((bytes[from + 1] << 7) & more);
    }

    /** The same as {@link #readVarint}, but quicker for six bytes, which a time in epoch milliseconds takes. */
    public long readTime() {
        byte[] source = bytes;
        int from = at;
        if (from + 6 > end
                || source[from + 5] < 0
                || (source[from] & source[from + 1] & source[from + 2] & source[from + 3] & source[from + 4]) >= 0) {
            return readVarint();
        }
        at = from + 6;
        int low = (source[from] & 0x7F)
                | ((source[from + 1] & 0x7F) << 7)
                | ((source[from + 2] & 0x7F) << 14)
                | ((source[from + 3] & 0x7F) << 21);
        return low | ((source[from + 4] & 0x7FL) << 28) | ((long) source[from + 5] << 35);
    }

    /** The same as {@link #readVarint}, but takes no branch up to three bytes, as most durations in microseconds are. */
    public long readDuration() {
        byte[] source = bytes;
        int from = at;
        if (from + 3 > end || (source[from] & source[from + 1] & source[from + 2]) < 0) {
            return readLongVarint();
        }
        int second = source[from] >> 7;
        int third = second & (source[from + 1] >> 7);
        at = from + 1 - second - third;
        return (source[from] & 0x7F) | (((source[from + 1] & 0x7F) << 7) & second) | ((source[from + 2] << 14) & third);
    }

    private long readLongVarint() {
        byte[] source = bytes;
        long value = 0;
        for (int next = at, shift = 0; next < end && shift < 70; shift += 7) {
            byte group = source[next++];
            value |= (long) (group & 0x7F) << shift;
            if (group >= 0) {
                at = next;
                return value;
            }
        }
        throw new MalformedException(end - at < 10 ? "a field runs past the end" : "a varint is longer than 10 bytes");
    }

    public long readSigned() {
        long zigzag = readVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** The same, through {@link #readSmallVarint}. */
    public long readSmallSigned() {
        long zigzag = readSmallVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A varint that must be at least 0 and below {@code bound}. */
    public int readBelow(int bound) {
        return below(readVarint(), bound);
    }

    /** The same, through {@link #readSmallVarint}. */
    public int readSmallBelow(int bound) {
        return below(readSmallVarint(), bound);
    }

    private static int below(long value, int bound) {
        if (value < 0 || value >= bound) {
            throw new MalformedException("found " + value + " where a number below " + bound + " belongs");
        }
        return (int) value;
    }

    public long readLong() {
        long value = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            value = (value << 8) | readByte();
        }
        return value;
    }

    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    /** Steps over a byte count and its bytes, and returns where the bytes began. They end at {@link #position}. */
    public int skipSized() {
        int start = at + 1;
        int shortLength = start <= end ? bytes[at] : -1;
        if (shortLength < 0 || shortLength > end - start) {
            return skipLongSized();
        }
        at = start + shortLength;
        return start;
    }

    private int skipLongSized() {
        long length = readVarint();
        if (length < 0 || length > end - at) {
            throw new MalformedException("a string claims " + length + " bytes, but " + (end - at) + " are left");
        }
        int from = at;
        at += (int) length;
        return from;
    }

    /** Steps over so many bytes, and returns where they began. */
    public int skip(int length) {
        int from = at;
        at += below(length, remaining() + 1);
        return from;
    }

    public String readString() {
        int from = skipSized();
        return new String(bytes, from, at - from, UTF_8);
    }
}
