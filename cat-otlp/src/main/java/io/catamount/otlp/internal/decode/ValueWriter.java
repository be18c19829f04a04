package io.catamount.otlp.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.AttributeType;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.Ascii;
import io.catamount.common.mask.Masker;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;

/** Writes OTLP's values as text: a list as {@code [a, b]}, and a map as {@code {k=v}}. For one thread. */
final class ValueWriter {
    private static final int MAX_DEPTH = 8;

    private final ByteSink text;
    private final Masker masker;
    private final byte[] digits = new byte[20];

    /** The masker is asked about a map's keys, since only here is it known where their values end. */
    ValueWriter(ByteSink text, Masker masker) {
        this.text = text;
        this.masker = masker;
    }

    AttributeType write(ProtobufReader anyValue) {
        return write(anyValue, 0);
    }

    private AttributeType write(ProtobufReader value, int depth) {
        switch (value.next() ? value.field : 0) {
            case AnyValue.INT_VALUE_FIELD_NUMBER -> {
                writeInteger(value.number);
                return AttributeType.INTEGER;
            }
            case AnyValue.BOOL_VALUE_FIELD_NUMBER -> {
                write(Boolean.toString(value.number != 0));
                return AttributeType.BOOLEAN;
            }
            case AnyValue.DOUBLE_VALUE_FIELD_NUMBER -> {
                write(Double.toString(value.decimal()));
                return AttributeType.DOUBLE;
            }
            case AnyValue.STRING_VALUE_FIELD_NUMBER -> text.write(value.bytes, value.from, value.to);
            case AnyValue.BYTES_VALUE_FIELD_NUMBER -> write("(" + (value.to - value.from) + " bytes)");
            case AnyValue.ARRAY_VALUE_FIELD_NUMBER -> writeList(value.message(), false, depth);
            case AnyValue.KVLIST_VALUE_FIELD_NUMBER -> writeList(value.message(), true, depth);
            default -> {}
        }
        return AttributeType.STRING;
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

    private void write(String more) {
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
}
