package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.WireFormat;
import io.catamount.common.bytes.MalformedException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/**
 * Steps through one protobuf message where it lies. Generated classes would make some forty objects for each span, which costs
 * more than all else that is done with it. Bad bytes throw {@link MalformedException}.
 */
public final class ProtobufReader {
    private static final VarHandle LITTLE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LITTLE_INT =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    public final byte[] bytes;
    private final int start;
    private final int end;
    private int at;

    public int field;

    /** A varint or a fixed number; zero for a string or message. */
    public long number;

    /** A string or message; empty for a number. */
    public int from;

    public int to;

    public ProtobufReader(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.start = from;
        this.at = from;
        this.end = to;
    }

    public boolean next() {
        if (at >= end) {
            return false;
        }
        long tag = varint();
        field = (int) (tag >>> 3);
        number = 0;
        from = 0;
        to = 0;
        switch (field <= 0 ? -1 : (int) tag & 7) {
            case WireFormat.WIRETYPE_VARINT -> number = varint();
            case WireFormat.WIRETYPE_FIXED64 -> number = (long) LITTLE.get(bytes, skip(Long.BYTES));
            case WireFormat.WIRETYPE_FIXED32 -> number = (int) LITTLE_INT.get(bytes, skip(Integer.BYTES));
            case WireFormat.WIRETYPE_LENGTH_DELIMITED -> {
                from = skip(varint());
                to = at;
            }
            default -> throw new MalformedException("byte " + (at - 1) + " does not begin a protobuf field");
        }
        return true;
    }

    /** Moves on to the next field of this number. */
    public boolean next(int wanted) {
        while (next()) {
            if (field == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Where the next field begins. */
    public int position() {
        return at;
    }

    public ProtobufReader message() {
        return new ProtobufReader(bytes, from, to);
    }

    /** The same message from its beginning. Fields may come in any order. */
    public ProtobufReader again() {
        return new ProtobufReader(bytes, start, end);
    }

    /** The first message or string of this number, which is empty if there is none. It does not move this reader. */
    public ProtobufReader find(int wanted) {
        ProtobufReader found = again();
        return found.next(wanted) ? found.message() : new ProtobufReader(bytes, 0, 0);
    }

    /** The first number of this field, or zero. It does not move this reader. */
    public long numberOf(int wanted) {
        ProtobufReader found = again();
        return found.next(wanted) ? found.number : 0;
    }

    /** A repeated field of varints or of 64-bit numbers, packed or not. It does not move this reader. */
    public long[] numbers(int wanted, boolean fixed) {
        LongStream.Builder numbers = LongStream.builder();
        for (ProtobufReader fields = again(); fields.next(wanted); ) {
            if (fields.to == 0) {
                numbers.add(fields.number);
            }
            for (ProtobufReader packed = fields.message(); packed.at < packed.end; ) {
                numbers.add(fixed ? (long) LITTLE.get(bytes, packed.skip(Long.BYTES)) : packed.varint());
            }
        }
        return numbers.build().toArray();
    }

    /** For a reader that {@link #find} made of a string. */
    public String wholeText() {
        return new String(bytes, start, end - start, UTF_8);
    }

    public String text() {
        return new String(bytes, from, to - from, UTF_8);
    }

    public double decimal() {
        return Double.longBitsToDouble(number);
    }

    /** Eight bytes of an id, which is zero unless it has this length. */
    public long idWord(int length, int offset) {
        return to - from == length ? Long.reverseBytes((long) LITTLE.get(bytes, from + offset)) : 0;
    }

    private long varint() {
        long value = 0;
        for (int shift = 0; at < end && shift < Long.SIZE; shift += 7) {
            byte group = bytes[at++];
            value |= (long) (group & 0x7F) << shift;
            if (group >= 0) {
                return value;
            }
        }
        throw new MalformedException("a protobuf number is cut short or too long at byte " + at);
    }

    private int skip(long length) {
        if (length < 0 || length > end - at) {
            throw new MalformedException("a protobuf field at byte " + at + " runs past the end of its message");
        }
        at += (int) length;
        return at - (int) length;
    }
}
