package io.catamount.analyzers.internal.live;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tallies by their key, which is already a hash, in one array. One thread at a time. */
final class TallyTable {
    private static final int MIN_SLOTS = 16;

    private @Nullable Tally[] slots = new Tally[MIN_SLOTS];
    private int size;

    @Nullable
    Tally get(long key) {
        int mask = slots.length - 1;
        for (int slot = (int) key & mask; ; slot = (slot + 1) & mask) {
            Tally found = slots[slot];
            if (found == null || found.key == key) {
                return found;
            }
        }
    }

    void add(Tally tally) {
        // Kept sparse, as each collision is one more object to fetch from memory.
        if (4 * ++size > slots.length) {
            rebuild();
        }
        place(tally);
    }

    void forEach(Consumer<Tally> action) {
        for (Tally tally : slots) {
            if (tally != null) {
                action.accept(tally);
            }
        }
    }

    void removeIf(Predicate<Tally> unwanted) {
        int before = size;
        for (int slot = 0; slot < slots.length; slot++) {
            Tally tally = slots[slot];
            if (tally != null && unwanted.test(tally)) {
                slots[slot] = null;
                size--;
            }
        }
        if (size < before) {
            rebuild();
        }
    }

    private void rebuild() {
        @Nullable Tally[] old = slots;
        slots = new Tally[Math.max(MIN_SLOTS, 8 * Integer.highestOneBit(size))];
        Arrays.stream(old).filter(Objects::nonNull).forEach(this::place);
    }

    private void place(Tally tally) {
        int mask = slots.length - 1;
        int slot = (int) tally.key & mask;
        while (slots[slot] != null) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = tally;
    }
}
