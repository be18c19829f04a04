package io.catamount.common.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing array of varints and strings that can be cut back and reused. For one thread at a time. */
public final class ByteSink {
    private static final int MAX_VARINT_BYTES = 10;

    private byte[] bytes;
    private int size;

    public ByteSink() {
        this(64);
    }

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** The backing array, good until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public void writeByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    public void write(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
    }

    public void writeVarint(long value) {
        byte[] target = bytes;
        int at = size;
        if ((value >>> 14) != 0 || at + 2 > target.length) {
            writeLongVarint(value);
            return;
        }
        // Whether a small number takes one byte or two is a coin toss, so both are written and no branch is taken.
        int more = (127 - (int) value) >>> 31;
        target[at] = (byte) (value | (more << 7));
        target[at + 1] = (byte) (value >>> 7);
        size = at + 1 + more;
    }

    /** The same as {@link #writeVarint}, but takes no branch up to three bytes, as most durations in microseconds are. */
    public void writeDuration(long value) {
        byte[] target = bytes;
        int at = size;
        if ((value >>> 21) != 0 || at + 3 > target.length) {
            writeLongVarint(value);
            return;
        }
        int second = (127 - (int) value) >>> 31;
        int third = (16_383 - (int) value) >>> 31;
        target[at] = (byte) (value | (second << 7));
        target[at + 1] = (byte) ((value >>> 7) | (third << 7));
        target[at + 2] = (byte) (value >>> 14);
        size = at + 1 + second + third;
    }

    private void writeLongVarint(long value) {
        reserve(MAX_VARINT_BYTES);
        byte[] target = bytes;
        int at = size;
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            target[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        target[at] = (byte) rest;
        size = at + 1;
    }

    /** Zigzag-coded, so that small negative numbers stay short. */
    public void writeSigned(long value) {
        writeVarint((value << 1) ^ (value >> 63));
    }

    public void writeLong(long value) {
        reserve(Long.BYTES);
        for (int i = 0; i < Long.BYTES; i++) {
            bytes[size + i] = (byte) (value >>> (56 - 8 * i));
        }
        size += Long.BYTES;
    }

    public void writeDouble(double value) {
        writeLong(Double.doubleToLongBits(value));
    }

    /** A byte count, then the bytes. */
    public void writeSized(byte[] source, int from, int to) {
        writeVarint(to - from);
        write(source, from, to);
    }

    public void writeString(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        writeSized(utf8, 0, utf8.length);
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + more));
        }
    }
}
