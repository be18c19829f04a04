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
        int first = readByte();
        return first < 0x80 ? first : finishVarint(first & 0x7F);
    }

    private long finishVarint(long lowBits) {
        long value = lowBits;
        for (int shift = 7; shift < 70; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new MalformedException("a varint is longer than 10 bytes");
    }

    public long readSigned() {
        long zigzag = readVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A varint that must be at least 0 and below {@code bound}. */
    public int readBelow(int bound) {
        long value = readVarint();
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
        long length = readVarint();
        if (length < 0 || length > end - at) {
            throw new MalformedException("a string claims " + length + " bytes, but " + (end - at) + " are left");
        }
        int from = at;
        at += (int) length;
        return from;
    }

    public String readString() {
        int from = skipSized();
        return new String(bytes, from, at - from, UTF_8);
    }
}
