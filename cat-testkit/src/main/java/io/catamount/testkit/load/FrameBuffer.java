package io.catamount.testkit.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** NT1 frames waiting for one connection. It allocates nothing, so that a generator can outrun the server. */
final class FrameBuffer {

    private static final int MAX_FRAME_BYTES = 16 << 10;

    private final int fullBytes;
    private final ByteBuffer buffer;
    private int frameStart;
    private int stringStart;

    FrameBuffer(int fullBytes) {
        this.fullBytes = fullBytes;
        buffer = ByteBuffer.allocate(fullBytes + MAX_FRAME_BYTES);
    }

    /** Whole strings, each with its length, to be written many times. */
    static byte[] strings(String... strings) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Sender.writeStrings(out, strings);
        return out.toByteArray();
    }

    /** A piece of a string. */
    static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    FrameBuffer beginFrame() {
        frameStart = buffer.position();
        buffer.putInt(0);
        return tag('N').tag('T').tag('1');
    }

    void endFrame() {
        buffer.putInt(frameStart, buffer.position() - frameStart - Integer.BYTES);
    }

    /** Starts a string of under 128 bytes that is put together from pieces. */
    FrameBuffer beginString() {
        stringStart = buffer.position();
        return tag('\0');
    }

    FrameBuffer endString() {
        buffer.put(stringStart, (byte) (buffer.position() - stringStart - 1));
        return this;
    }

    FrameBuffer tag(char ascii) {
        buffer.put((byte) ascii);
        return this;
    }

    FrameBuffer put(byte[] bytes) {
        buffer.put(bytes);
        return this;
    }

    FrameBuffer varint(long value) {
        long rest = value;
        for (; rest > 0x7F; rest >>>= 7) {
            buffer.put((byte) (rest | 0x80));
        }
        buffer.put((byte) rest);
        return this;
    }

    FrameBuffer decimal(long value) {
        if (value >= 10) {
            decimal(value / 10);
        }
        return tag((char) ('0' + value % 10));
    }

    FrameBuffer hex(long value) {
        for (int shift = Long.SIZE - 4; shift >= 0; shift -= 4) {
            tag("0123456789abcdef".charAt((int) (value >>> shift) & 0xF));
        }
        return this;
    }

    boolean isFull() {
        return buffer.position() >= fullBytes;
    }

    void drainTo(Link link) throws IOException {
        link.write(buffer.array(), buffer.position());
        buffer.clear();
    }
}
