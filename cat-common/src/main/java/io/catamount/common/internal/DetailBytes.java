package io.catamount.common.internal;

import com.google.protobuf.CodedOutputStream;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.schema.SpanDetail;

/** Writes a {@link SpanDetail}'s serialized form field by field, for parsers that cannot afford an object for each span. */
public final class DetailBytes {
    private static final int SIZED = 2;
    private static final int FIXED32 = 5;
    private static final int KEY = 1 << 3 | SIZED;
    private static final int VALUE = 2 << 3 | SIZED;

    private DetailBytes() {}

    /** The key must be ASCII, and the value sound UTF-8. An empty value writes nothing. */
    public static void writeTag(ByteSink out, String key, byte[] value, int from, int to) {
        if (to == from) {
            return;
        }
        out.writeByte(SpanDetail.TAGS_FIELD_NUMBER << 3 | SIZED);
        out.writeVarint(3L + key.length() + CodedOutputStream.computeUInt32SizeNoTag(to - from) + to - from);
        out.writeByte(KEY);
        out.writeByte(key.length());
        for (int i = 0; i < key.length(); i++) {
            out.writeByte(key.charAt(i));
        }
        out.writeByte(VALUE);
        out.writeSized(value, from, to);
    }

    public static void writeFixed32(ByteSink out, int field, int value) {
        if (value != 0) {
            out.writeByte(field << 3 | FIXED32);
            for (int shift = 0; shift < Integer.SIZE; shift += 8) {
                out.writeByte(value >>> shift & 0xFF);
            }
        }
    }

    public static void writeNumber(ByteSink out, int field, int value) {
        if (value != 0) {
            out.writeByte(field << 3);
            out.writeVarint(value);
        }
    }

    /** For a field of the type {@code optional sint64}, whose zero is written too. */
    public static void writeSigned(ByteSink out, int field, long value) {
        out.writeByte(field << 3);
        out.writeSigned(value);
    }

    public static void writeFlag(ByteSink out, int field, boolean set) {
        if (set) {
            out.writeByte(field << 3);
            out.writeByte(1);
        }
    }
}
