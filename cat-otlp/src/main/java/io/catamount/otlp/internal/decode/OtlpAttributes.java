package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catamount.common.block.AttributeType;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.CacheCommands;
import io.catamount.common.internal.KeywordSet;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.mask.Masker;
import io.catamount.otlp.internal.decode.AttributeKey.Name;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.util.Arrays;

/**
 * Reads the attributes of one span, log line or resource into an {@link AttributeList}, and keeps a copy of each value that
 * has an {@link AttributeKey}. One instance serves span after span, and allocates next to nothing.
 */
@SuppressWarnings("EnumOrdinal") // It only indexes arrays.
public final class OtlpAttributes {
    // The tags of a string or message that is its parent's first or second field.
    private static final byte FIRST_FIELD = 1 << 3 | 2;
    private static final byte SECOND_FIELD = 2 << 3 | 2;

    private static final KeywordSet CACHES = new KeywordSet("redis valkey memcached");
    private static final int KEYS = AttributeKey.values().length;

    /** The values that have an {@link AttributeKey}. */
    public final ByteSink text = new ByteSink();

    public final AttributeList list;

    /** Each statement's key and value. They wait for the attribute that names their dialect. */
    private final ByteSink statements = new ByteSink();

    private final int[] starts = new int[KEYS];
    private final int[] ends = new int[KEYS];
    private final int[] ages = new int[KEYS];
    private final byte[] request;
    private final ValueWriter values;
    private final Masker masker;
    private long present;

    OtlpAttributes(byte[] request, AttributeList list, Masker masker) {
        this.request = request;
        this.list = list;
        this.masker = masker;
        values = new ValueWriter(list.own, masker);
    }

    public void clear() {
        text.truncate(0);
        statements.truncate(0);
        present = 0;
    }

    /** Starts afresh with the attributes that a message has under this field. Returns the number of the first in the list. */
    public int readAll(ProtobufReader message, int field) {
        int first = list.size();
        clear();
        for (ProtobufReader fields = message.again(); fields.next(field); ) {
            add(fields);
        }
        finish();
        return first;
    }

    /** Takes the attribute at which the message's reader stands. Call {@link #finish} after the last. */
    public void add(ProtobufReader message) {
        byte[] bytes = request;
        int from = message.from;
        int length = message.to - from;
        // Nearly all are a short key and a short string, in this order. Their three lengths are then one byte each.
        int keyTo = length >= 6 && length < 128 && bytes[from] == FIRST_FIELD
                ? from + 2 + (bytes[from + 1] & 0xFF)
                : message.to;
        int valueLength = message.to - keyTo - 4;
        if (valueLength >= 0
                && bytes[keyTo] == SECOND_FIELD
                && bytes[keyTo + 1] == valueLength + 2
                && bytes[keyTo + 2] == FIRST_FIELD
                && bytes[keyTo + 3] == valueLength
                && keyTo > from + 2) {
            if (index(from + 2, keyTo, bytes, keyTo + 4, message.to)) {
                list.addString(from + 2, keyTo, keyTo + 4, message.to);
            }
        } else {
            addAny(message.message());
        }
    }

    private void addAny(ProtobufReader keyValue) {
        int keyFrom = 0;
        int keyTo = 0;
        int valueFrom = 0;
        int valueTo = 0;
        while (keyValue.next()) {
            if (keyValue.field == KeyValue.KEY_FIELD_NUMBER) {
                keyFrom = keyValue.from;
                keyTo = keyValue.to;
            } else if (keyValue.field == KeyValue.VALUE_FIELD_NUMBER) {
                valueFrom = keyValue.from;
                valueTo = keyValue.to;
            }
        }
        if (keyTo > keyFrom) {
            int start = list.own.size();
            AttributeType type = values.write(new ProtobufReader(request, valueFrom, valueTo));
            // JavaScript and some collectors send every number as a double.
            boolean whole =
                    type == AttributeType.DOUBLE && Ascii.endsWith(list.own.array(), start, list.own.size(), ".0");
            if (index(keyFrom, keyTo, list.own.array(), start, list.own.size() - (whole ? 2 : 0))) {
                list.addOwn(keyFrom, keyTo, type, start);
            }
        }
    }

    /** Copies the value if its key means something. False for a statement, which is listed only by {@link #finish}. */
    private boolean index(int keyFrom, int keyTo, byte[] value, int from, int to) {
        Name name = AttributeKey.lookUp(request, keyFrom, keyTo);
        if (name == null) {
            return true;
        }
        if (name.key() == AttributeKey.DB_STATEMENT) {
            statements.writeVarint(keyFrom);
            statements.writeVarint(keyTo);
            statements.writeSized(value, from, to);
            return false;
        }
        keep(name, value, from, to);
        return true;
    }

    private void keep(Name name, byte[] value, int from, int to) {
        int key = name.key().ordinal();
        if (to > from && (!has(name.key()) || name.age() < ages[key])) {
            present |= 1L << key;
            starts[key] = text.size();
            text.write(value, from, to);
            ends[key] = text.size();
            ages[key] = name.age();
            if (name.key() == AttributeKey.ADDRESS
                    && masker != Masker.NONE
                    && indexOf('@', starts[key], ends[key]) < ends[key]) {
                // It becomes part of a name, in which a login would not be recognized.
                masker.mask(text.array(), starts[key], ends[key]);
                AddressCredentials.mask(text.array(), starts[key], ends[key]);
            }
        }
    }

    public void finish() {
        if (has(AttributeKey.SPRING_URI) && has(AttributeKey.SPRING_METHOD) && has(AttributeKey.SPRING_OUTCOME)) {
            readSpringKeys();
        }
        if (statements.size() > 0) {
            foldStatements();
        }
    }

    /** Spring's observations have keys of their own, too plain to trust unless they come together. */
    private void readSpringKeys() {
        alias(AttributeKey.SPRING_METHOD, AttributeKey.HTTP_METHOD);
        alias(AttributeKey.SPRING_STATUS, AttributeKey.HTTP_STATUS);
        alias(AttributeKey.SPRING_CLIENT, AttributeKey.ADDRESS);
        if (text.array()[start(AttributeKey.SPRING_URI)] == '/') {
            alias(AttributeKey.SPRING_URI, AttributeKey.URL_TEMPLATE);
            alias(AttributeKey.SPRING_URI, AttributeKey.HTTP_ROUTE);
        }
        if (!get(AttributeKey.SPRING_EXCEPTION).equalsIgnoreCase("none")) {
            alias(AttributeKey.SPRING_EXCEPTION, AttributeKey.ERROR_TYPE);
        }
    }

    private void alias(AttributeKey given, AttributeKey standard) {
        if (has(given) && !has(standard)) {
            present |= 1L << standard.ordinal();
            starts[standard.ordinal()] = start(given);
            ends[standard.ordinal()] = end(given);
        }
    }

    /** Lists the statements without their values: not every SDK takes those out, and nothing says which are secret. */
    private void foldStatements() {
        boolean commands = CACHES.has(text.array(), start(AttributeKey.DB_SYSTEM), end(AttributeKey.DB_SYSTEM));
        QuotingDialect dialect =
                QuotingDialect.of(text.array(), start(AttributeKey.DB_SYSTEM), end(AttributeKey.DB_SYSTEM));
        byte[] bytes = statements.array();
        for (ByteSource waiting = new ByteSource(bytes, 0, statements.size()); waiting.remaining() > 0; ) {
            int keyFrom = (int) waiting.readVarint();
            int keyTo = (int) waiting.readVarint();
            int from = waiting.skipSized();
            int to = waiting.position();
            int start = list.own.size();
            if (commands) {
                int arguments = CacheCommands.startOfValues(bytes, from, to);
                list.own.write(bytes, from, arguments);
                if (arguments < to) {
                    list.own.writeByte('?');
                }
            } else {
                SqlLiterals.fold(bytes, from, to, dialect, list.own);
            }
            list.addOwn(keyFrom, keyTo, AttributeType.STRING, start);
            keep(
                    requireNonNull(AttributeKey.lookUp(request, keyFrom, keyTo)),
                    list.own.array(),
                    start,
                    list.own.size());
        }
    }

    /** A value of any type as text. */
    public String textOf(ProtobufReader anyValue) {
        int start = list.own.size();
        values.write(anyValue);
        String written = new String(list.own.array(), start, list.own.size() - start, UTF_8);
        list.own.truncate(start);
        return written;
    }

    public boolean has(AttributeKey key) {
        return (present & (1L << key.ordinal())) != 0;
    }

    /** Where the value lies in {@link #text}. One that is absent is empty. */
    public int start(AttributeKey key) {
        return has(key) ? starts[key.ordinal()] : 0;
    }

    public int end(AttributeKey key) {
        return has(key) ? ends[key.ordinal()] : 0;
    }

    /** The place of a byte in the text, or else the end of the range. */
    public int indexOf(char ascii, int from, int to) {
        byte[] bytes = text.array();
        int at = from;
        while (at < to && bytes[at] != ascii) {
            at++;
        }
        return at;
    }

    public boolean is(AttributeKey key, byte[] value) {
        return Arrays.equals(text.array(), start(key), end(key), value, 0, value.length);
    }

    public String get(AttributeKey key) {
        return new String(text.array(), start(key), end(key) - start(key), UTF_8);
    }

    /** The exception's message and its stack. In most languages the stack has the message, but not in Go. */
    public String exception() {
        String message = get(AttributeKey.EXCEPTION_MESSAGE);
        String stack = get(AttributeKey.EXCEPTION_STACK);
        // Only its beginning is sought, which bounds the search.
        return stack.isEmpty()
                ? message
                : stack.contains(message.substring(0, Math.min(message.length(), 100)))
                        ? stack
                        : message + "\n" + stack;
    }
}
