package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.schema.SpanDetail;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One dictionary of a finished block. An entry becomes an object when it is first asked for. Safe for any thread. */
final class DictionaryEntries<T> {
    /** Where nearly every entry is used once, keeping the objects would only multiply the block's size. */
    private static final int MAX_KEPT = 16_384;

    private final byte[] bytes;
    private final int[] bounds;
    private final Parser<T> parser;

    /** Filled without a lock: the values are immutable, so a race only makes one twice. */
    private final @Nullable Object[] values;

    DictionaryEntries(ByteString column, Parser<T> parser) {
        this.bytes = column.toByteArray();
        this.parser = parser;
        int size = 0;
        for (ByteSource source = new ByteSource(bytes); source.remaining() > 0; size++) {
            source.skipSized();
        }
        if (size > Block.MAX_SPANS + 1) {
            throw new MalformedException("a dictionary has more entries than a block has spans");
        }
        bounds = new int[2 * size];
        ByteSource source = new ByteSource(bytes);
        for (int i = 0; i < size; i++) {
            bounds[2 * i] = source.skipSized();
            bounds[2 * i + 1] = source.position();
        }
        values = new Object[Math.min(size, MAX_KEPT)];
    }

    static DictionaryEntries<String> ofText(ByteString column) {
        return new DictionaryEntries<>(column, (bytes, from, to) -> new String(bytes, from, to - from, UTF_8));
    }

    static <T> DictionaryEntries<T> ofPacked(ByteString column, Function<ByteSource, T> reader) {
        return new DictionaryEntries<>(column, (bytes, from, to) -> reader.apply(new ByteSource(bytes, from, to)));
    }

    static DictionaryEntries<SpanDetail> ofDetails(ByteString column) {
        return new DictionaryEntries<>(column, (bytes, from, to) -> {
            try {
                return SpanDetail.parser().parseFrom(bytes, from, to - from);
            } catch (InvalidProtocolBufferException e) {
                throw new MalformedException("a shared detail cannot be read: " + e.getMessage());
            }
        });
    }

    int size() {
        return bounds.length / 2;
    }

    void check() {
        for (int number = 0; number < size(); number++) {
            get(number);
        }
    }

    @SuppressWarnings("unchecked")
    T get(int number) {
        if (number >= values.length) {
            return parser.parse(bytes, bounds[2 * number], bounds[2 * number + 1]);
        }
        Object value = values[number];
        if (value == null) {
            value = parser.parse(bytes, bounds[2 * number], bounds[2 * number + 1]);
            values[number] = value;
        }
        return (T) value;
    }

    interface Parser<T> {
        T parse(byte[] bytes, int from, int to);
    }
}
