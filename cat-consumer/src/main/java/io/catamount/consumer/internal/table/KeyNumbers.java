package io.catamount.consumer.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the keys of some {@link CellRows}. For one thread. */
final class KeyNumbers {
    private static final int KEY_HEAP_BYTES = 100;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<byte[]> texts = new ArrayList<>();

    /** By key, the first row that has it, while one node's rows are being grouped. Otherwise all zero. */
    int[] firstRows = new int[64];

    long heapBytes;

    void clear() {
        numbers.clear();
        texts.clear();
        heapBytes = 0;
    }

    int numberOf(String key) {
        Integer known = numbers.get(key);
        return known != null ? known : newKey(key);
    }

    private int newKey(String key) {
        if (texts.size() == firstRows.length) {
            firstRows = Arrays.copyOf(firstRows, 2 * texts.size());
        }
        heapBytes += KEY_HEAP_BYTES + 2L * key.length();
        numbers.put(key, texts.size());
        texts.add(key.getBytes(UTF_8));
        return texts.size() - 1;
    }

    byte[] textOf(int number) {
        return texts.get(number);
    }
}
