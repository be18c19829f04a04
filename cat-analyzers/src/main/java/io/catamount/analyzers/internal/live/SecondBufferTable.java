package io.catamount.analyzers.internal.live;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An open-addressing table of {@link SecondBuffer}s by their key, which is already a hash. One thread at a time. */
final class SecondBufferTable {
    private static final int MIN_SLOTS = 16;

    private @Nullable SecondBuffer[] slots = new SecondBuffer[MIN_SLOTS];
    private int size;

    @Nullable
    SecondBuffer get(long key) {
        int mask = slots.length - 1;
        for (int slot = (int) key & mask; ; slot = (slot + 1) & mask) {
            SecondBuffer found = slots[slot];
            if (found == null || found.key == key) {
                return found;
            }
        }
    }

    void add(SecondBuffer buffer) {
        // Kept sparse, as each collision is one more object to fetch from memory.
        if (4 * ++size > slots.length) {
            rebuild();
        }
        place(buffer);
    }

    void forEach(Consumer<SecondBuffer> action) {
        for (SecondBuffer buffer : slots) {
            if (buffer != null) {
                action.accept(buffer);
            }
        }
    }

    void removeIf(Predicate<SecondBuffer> unwanted) {
        int before = size;
        for (int slot = 0; slot < slots.length; slot++) {
            SecondBuffer buffer = slots[slot];
            if (buffer != null && unwanted.test(buffer)) {
                slots[slot] = null;
                size--;
            }
        }
        if (size < before) {
            rebuild();
        }
    }

    private void rebuild() {
        @Nullable SecondBuffer[] old = slots;
        slots = new SecondBuffer[Math.max(MIN_SLOTS, 8 * Integer.highestOneBit(size))];
        Arrays.stream(old).filter(Objects::nonNull).forEach(this::place);
    }

    private void place(SecondBuffer buffer) {
        int mask = slots.length - 1;
        int slot = (int) buffer.key & mask;
        while (slots[slot] != null) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = buffer;
    }
}
