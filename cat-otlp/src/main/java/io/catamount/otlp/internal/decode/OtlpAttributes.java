package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.util.Arrays;
import java.util.List;

/**
 * The attributes of one span, log line or resource, written out as {@code key=value&key=value}, with the place of each value
 * that has an {@link AttributeKey}. One instance serves span after span, and allocates nothing.
 */
@SuppressWarnings("EnumOrdinal") // It only indexes arrays.
public final class OtlpAttributes {
    private static final int MAX_DEPTH = 8;

    // The tags of a string or message that is its parent's first or second field.
    private static final byte FIRST_FIELD = 1 << 3 | 2;
    private static final byte SECOND_FIELD = 2 << 3 | 2;

    private static final KeywordSet CACHES = new KeywordSet("redis valkey memcached");

    /** How the keys begin under which SDKs record a statement's bound values. */
    private static final List<String> PARAMETERS = List.of(
            "db.query.parameter",
            "db.operation.parameter",
            "db.statement.parameter",
            "db.postgresql.values",
            "db.mysql.values");

    private static final int KEYS = AttributeKey.values().length;

    public final ByteSink text = new ByteSink();
    /** The statements as they came, each after its key. They wait for the attribute that names their dialect. */
    private final ByteSink statements = new ByteSink();

    private final int[] starts = new int[KEYS];
    private final int[] ends = new int[KEYS];
    private final int[] ages = new int[KEYS];
    private final byte[] digits = new byte[20];
    private long present;
    private final Masker masker;

    /** The masker is asked about keys, since only here is it known where a secret value ends. */
    public OtlpAttributes(Masker masker) {
        this.masker = masker;
    }

    public void clear() {
        text.truncate(0);
        statements.truncate(0);
        present = 0;
    }

    /** Starts afresh with the attributes that a message has under this field. */
    public void readAll(ProtobufReader message, int field) {
        clear();
        for (ProtobufReader fields = message.again(); fields.next(field); ) {
            add(fields);
        }
        finish();
    }

    /** Takes the attribute at which the message's reader stands. Call {@link #finish} after the last. */
    public void add(ProtobufReader message) {
        byte[] bytes = message.bytes;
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
            int start = writeKey(bytes, from + 2, keyTo);
            text.write(bytes, keyTo + 4, message.to);
            indexOrMask(bytes, from + 2, keyTo, start);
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
        if (keyTo == keyFrom) {
            return;
        }
        int start = writeKey(keyValue.bytes, keyFrom, keyTo);
        write(new ProtobufReader(keyValue.bytes, valueFrom, valueTo), 0);
        indexOrMask(keyValue.bytes, keyFrom, keyTo, start);
    }

    /** Returns where its value will begin. */
    private int writeKey(byte[] bytes, int from, int to) {
        if (text.size() > 0) {
            text.writeByte('&');
        }
        text.write(bytes, from, to);
        text.writeByte('=');
        return text.size();
    }

    /** Indexes or masks the value that was just written, as its key demands. */
    private void indexOrMask(byte[] bytes, int keyFrom, int keyTo, int start) {
        Name name = AttributeKey.lookUp(bytes, keyFrom, keyTo);
        if (name == null) {
            if (masker.isSecretKey(bytes, keyFrom, keyTo) || isParameter(bytes, keyFrom, keyTo)) {
                Ascii.star(text.array(), start, text.size());
            }
        } else if (name.key() == AttributeKey.DB_STATEMENT) {
            statements.writeSized(bytes, keyFrom, keyTo);
            statements.writeSized(text.array(), start, text.size());
            text.truncate(Math.max(0, start - (keyTo - keyFrom) - "&=".length()));
        } else if (text.size() > start) {
            boolean address = name.key() == AttributeKey.ADDRESS || name.key() == AttributeKey.DB_CONNECTION;
            if (address && masker != Masker.NONE && indexOf('@', start, text.size()) < text.size()) {
                masker.mask(text.array(), start, text.size());
                AddressCredentials.mask(text.array(), start, text.size());
            }
            index(name, start);
        }
    }

    private boolean isParameter(byte[] bytes, int from, int to) {
        for (int i = 0; i < PARAMETERS.size() && bytes[from] == 'd' && masker != Masker.NONE; i++) {
            if (Ascii.startsWith(bytes, from, to, PARAMETERS.get(i))) {
                return true;
            }
        }
        return false;
    }

    private void index(Name name, int start) {
        int key = name.key().ordinal();
        if (!has(name.key()) || name.age() < ages[key]) {
            present |= 1L << key;
            starts[key] = start;
            ends[key] = text.size();
            ages[key] = name.age();
        }
    }

    /** Adds the statements without their values: not every SDK takes those out, and nothing says which are secret. */
    public void finish() {
        if (statements.size() == 0) {
            return;
        }
        boolean commands = CACHES.has(text.array(), start(AttributeKey.DB_SYSTEM), end(AttributeKey.DB_SYSTEM));
        QuotingDialect dialect =
                QuotingDialect.of(text.array(), start(AttributeKey.DB_SYSTEM), end(AttributeKey.DB_SYSTEM));
        byte[] bytes = statements.array();
        for (ByteSource waiting = new ByteSource(bytes, 0, statements.size()); waiting.remaining() > 0; ) {
            int keyFrom = waiting.skipSized();
            Name name = AttributeKey.lookUp(bytes, keyFrom, waiting.position());
            int start = writeKey(bytes, keyFrom, waiting.position());
            int from = waiting.skipSized();
            int to = waiting.position();
            if (commands) {
                int values = CacheCommands.startOfValues(bytes, from, to);
                text.write(bytes, from, values);
                if (values < to) {
                    text.writeByte('?');
                }
            } else {
                SqlLiterals.fold(bytes, from, to, dialect, text);
            }
            if (name != null && text.size() > start) {
                index(name, start);
            }
        }
    }

    /** A value of any type as text. It clears the attributes. */
    public String textOf(ProtobufReader anyValue) {
        clear();
        write(anyValue, 0);
        return toString();
    }

    private void write(ProtobufReader value, int depth) {
        if (!value.next()) {
            return;
        }
        switch (value.field) {
            case AnyValue.STRING_VALUE_FIELD_NUMBER -> text.write(value.bytes, value.from, value.to);
            case AnyValue.INT_VALUE_FIELD_NUMBER -> writeInteger(value.number);
            case AnyValue.BOOL_VALUE_FIELD_NUMBER -> write(Boolean.toString(value.number != 0));
            case AnyValue.DOUBLE_VALUE_FIELD_NUMBER -> write(Double.toString(value.decimal()));
            case AnyValue.BYTES_VALUE_FIELD_NUMBER -> write("(" + (value.to - value.from) + " bytes)");
            case AnyValue.ARRAY_VALUE_FIELD_NUMBER -> writeList(value.message(), false, depth);
            case AnyValue.KVLIST_VALUE_FIELD_NUMBER -> writeList(value.message(), true, depth);
            default -> {}
        }
    }

    private void writeList(ProtobufReader items, boolean keyed, int depth) {
        text.writeByte(keyed ? '{' : '[');
        for (int item = 0; depth < MAX_DEPTH && items.next(); item++) {
            write(item == 0 ? "" : ", ");
            String key = keyed ? items.message().find(KeyValue.KEY_FIELD_NUMBER).wholeText() : "";
            write(keyed ? key + "=" : "");
            int start = text.size();
            write(keyed ? items.message().find(KeyValue.VALUE_FIELD_NUMBER) : items.message(), depth + 1);
            if (keyed && masker.isSecretKey(key)) {
                Ascii.star(text.array(), start, text.size());
            }
        }
        text.writeByte(keyed ? '}' : ']');
    }

    public void write(String more) {
        byte[] bytes = more.getBytes(UTF_8);
        text.write(bytes, 0, bytes.length);
    }

    private void writeInteger(long number) {
        if (number < 0) {
            write(Long.toString(number));
            return;
        }
        int at = digits.length;
        long rest = number;
        do {
            digits[--at] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        text.write(digits, at, digits.length);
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

    /** Whether they say that only a sample of traces is sent. */
    public boolean indicateSampling() {
        return (has(AttributeKey.SAMPLE_SHARE)
                        && get(AttributeKey.SAMPLE_SHARE).matches("0?\\.\\d*[1-9]\\d*|\\d\\.\\d+E-\\d+"))
                || (has(AttributeKey.ONE_IN) && !get(AttributeKey.ONE_IN).matches("[01](\\.0)?"));
    }

    /** The stack if there is one, which begins with the message in most languages, or else the message. */
    public String exception() {
        return get(has(AttributeKey.EXCEPTION_STACK) ? AttributeKey.EXCEPTION_STACK : AttributeKey.EXCEPTION_MESSAGE);
    }

    @Override
    public String toString() {
        return new String(text.array(), 0, text.size(), UTF_8);
    }
}
