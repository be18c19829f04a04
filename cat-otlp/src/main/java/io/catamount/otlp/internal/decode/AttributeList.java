package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.AttributeType;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The attributes of all of a request's spans, between being read and being written. A key or a string is not copied, but
 * stays where it lies in the request. One instance serves request after request.
 */
@SuppressWarnings("EnumOrdinal") // It never leaves this class.
public final class AttributeList {
    private static final AttributeType[] TYPES = AttributeType.values();
    private static final int FIELDS = 5;
    private static final int KEY_IS_OWN = 1 << 8;
    private static final int VALUE_IS_OWN = 1 << 9;

    /** The text of numbers, lists, and whatever else was rewritten. */
    final ByteSink own = new ByteSink();

    private byte[] request = new byte[0];

    /** For each attribute: where its key begins and ends, where its value does, and its type with the flags above. */
    private int[] fields = new int[256 * FIELDS];

    private int size;

    public void reset(byte[] nextRequest) {
        request = nextRequest;
        own.truncate(0);
        size = 0;
    }

    public int size() {
        return size;
    }

    /** Both lie in the request. */
    void addString(int keyFrom, int keyTo, int from, int to) {
        add(keyFrom, keyTo, from, to, AttributeType.STRING.ordinal());
    }

    /** The value is what was written to {@link #own} from this place on. */
    void addOwn(int keyFrom, int keyTo, AttributeType type, int from) {
        add(keyFrom, keyTo, from, own.size(), type.ordinal() | VALUE_IS_OWN);
    }

    public void add(String key, String value) {
        int keyFrom = own.size();
        write(key);
        int keyTo = own.size();
        write(value);
        add(keyFrom, keyTo, keyTo, own.size(), AttributeType.STRING.ordinal() | KEY_IS_OWN | VALUE_IS_OWN);
    }

    void write(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        own.write(bytes, 0, bytes.length);
    }

    private void add(int keyFrom, int keyTo, int from, int to, int flags) {
        int at = size++ * FIELDS;
        if (at == fields.length) {
            fields = Arrays.copyOf(fields, 2 * at);
        }
        fields[at] = keyFrom;
        fields[at + 1] = keyTo;
        fields[at + 2] = from;
        fields[at + 3] = to;
        fields[at + 4] = flags;
    }

    /** Forgets the attributes from this number on. */
    public void truncate(int newSize) {
        size = newSize;
    }

    /** Gives these attributes to the span that was opened last. */
    public void writeTo(TreeWriter tree, int first, int end) {
        for (int at = first * FIELDS; at < end * FIELDS; at += FIELDS) {
            int flags = fields[at + 4];
            tree.attribute(
                    bytesOf(flags & KEY_IS_OWN),
                    fields[at],
                    fields[at + 1],
                    TYPES[flags & 0xFF],
                    bytesOf(flags & VALUE_IS_OWN),
                    fields[at + 2],
                    fields[at + 3]);
        }
        tree.endAttributes();
    }

    /** Removes the attributes from this number on, and returns them. Each value is what the function makes of its type and text. */
    public <T> Map<String, T> take(int first, BiFunction<AttributeType, String, T> valueOf) {
        Map<String, T> taken = new LinkedHashMap<>();
        for (int at = first * FIELDS; at < size * FIELDS; at += FIELDS) {
            int flags = fields[at + 4];
            taken.put(
                    textOf(flags & KEY_IS_OWN, at),
                    valueOf.apply(TYPES[flags & 0xFF], textOf(flags & VALUE_IS_OWN, at + 2)));
        }
        size = first;
        return taken;
    }

    private String textOf(int isOwn, int at) {
        return new String(bytesOf(isOwn), fields[at], fields[at + 1] - fields[at], UTF_8);
    }

    private byte[] bytesOf(int isOwn) {
        return isOwn == 0 ? request : own.array();
    }
}
