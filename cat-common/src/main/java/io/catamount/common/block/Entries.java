package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One dictionary of a finished block. An entry becomes an object when it is first asked for. Safe for any thread. */
final class Entries<T> {
    private final byte[] bytes;
    private final int[] bounds;
    private final Parser<T> parser;

    /** Filled without a lock: the values are immutable, so a race only makes one twice. */
    private final @Nullable Object[] values;

    Entries(ByteString column, Parser<T> parser) {
        this.bytes = column.toByteArray();
        this.parser = parser;
        int size = 0;
        for (ByteSource source = new ByteSource(bytes); source.remaining() > 0; size++) {
            source.skipSized();
        }
        bounds = new int[2 * size];
        ByteSource source = new ByteSource(bytes);
        for (int i = 0; i < size; i++) {
            bounds[2 * i] = source.skipSized();
            bounds[2 * i + 1] = source.position();
        }
        values = new Object[size];
    }

    static Entries<String> ofText(ByteString column) {
        return new Entries<>(column, (bytes, from, to) -> new String(bytes, from, to - from, UTF_8));
    }

    static <T> Entries<T> ofPacked(ByteString column, Function<ByteSource, T> reader) {
        return new Entries<>(column, (bytes, from, to) -> reader.apply(new ByteSource(bytes, from, to)));
    }

    int size() {
        return values.length;
    }

    @SuppressWarnings("unchecked")
    T get(int number) {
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
