package io.catamount.analyzers.internal.live;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An open-addressing table of {@link LiveResource}s by their key, which is already a hash. One thread at a time. */
final class ResourceTable {
    private static final int MIN_SLOTS = 16;

    private @Nullable LiveResource[] slots = new LiveResource[MIN_SLOTS];
    private int size;

    @Nullable
    LiveResource get(long key) {
        int mask = slots.length - 1;
        for (int slot = (int) key & mask; ; slot = (slot + 1) & mask) {
            LiveResource found = slots[slot];
            if (found == null || found.key == key) {
                return found;
            }
        }
    }

    void add(LiveResource resource) {
        // Kept sparse, as each collision is one more object to fetch from memory.
        if (4 * ++size > slots.length) {
            rebuild();
        }
        place(resource);
    }

    void forEach(Consumer<LiveResource> action) {
        for (LiveResource resource : slots) {
            if (resource != null) {
                action.accept(resource);
            }
        }
    }

    void removeIf(Predicate<LiveResource> unwanted) {
        int before = size;
        for (int slot = 0; slot < slots.length; slot++) {
            LiveResource resource = slots[slot];
            if (resource != null && unwanted.test(resource)) {
                slots[slot] = null;
                size--;
            }
        }
        if (size < before) {
            rebuild();
        }
    }

    private void rebuild() {
        @Nullable LiveResource[] old = slots;
        slots = new LiveResource[Math.max(MIN_SLOTS, 8 * Integer.highestOneBit(size))];
        Arrays.stream(old).filter(Objects::nonNull).forEach(this::place);
    }

    private void place(LiveResource resource) {
        int mask = slots.length - 1;
        int slot = (int) resource.key & mask;
        while (slots[slot] != null) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = resource;
    }
}
