package io.catamount.common.window;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A ring of buckets of equal length, each starting at a multiple of it. Safe for any thread, without locks.
 *
 * <p>A slot is never cleared for reuse. The first writer of a new bucket swaps it in, and those who lose that race use
 * the winner's, so no count is wiped and no reader takes old counts for new ones. Reading creates nothing.
 */
public final class LeapArray<T> {
    private final AtomicReferenceArray<@Nullable WindowWrap<T>> slots;
    private final int bucketMillis;
    private final Supplier<T> newValue;

    /** Saves most writers two divisions. A race only costs someone the lookup, as a wrap's fields are final. */
    private @Nullable WindowWrap<T> lastUsed;

    public LeapArray(int buckets, int bucketMillis, Supplier<T> newValue) {
        if (buckets < 1 || bucketMillis < 1) {
            throw new IllegalArgumentException("cannot keep " + buckets + " buckets of " + bucketMillis + " ms");
        }
        this.slots = new AtomicReferenceArray<>(buckets);
        this.bucketMillis = bucketMillis;
        this.newValue = newValue;
    }

    public int bucketMillis() {
        return bucketMillis;
    }

    /** The time that the whole ring covers. */
    public long spanMillis() {
        return (long) bucketMillis * slots.length();
    }

    public long startOf(long timeMillis) {
        return timeMillis - Math.floorMod(timeMillis, (long) bucketMillis);
    }

    /**
     * The bucket to write to at this time. A writer that was held up for a whole turn of the ring gets the newer bucket
     * in that slot, so that what it adds still counts.
     */
    public WindowWrap<T> currentWindow(long timeMillis) {
        WindowWrap<T> last = lastUsed;
        if (last != null && timeMillis >= last.startMillis() && timeMillis - last.startMillis() < bucketMillis) {
            return last;
        }
        return open(startOf(timeMillis));
    }

    private WindowWrap<T> open(long start) {
        int slot = slotOf(start);
        while (true) {
            WindowWrap<T> found = slots.get(slot);
            if (found != null && found.startMillis() >= start) {
                return found;
            }
            WindowWrap<T> fresh = new WindowWrap<>(start, newValue.get());
            if (slots.compareAndSet(slot, found, fresh)) {
                WindowWrap<T> last = lastUsed;
                if (last == null || last.startMillis() < start) {
                    lastUsed = fresh;
                }
                return fresh;
            }
        }
    }

    /** The value of the bucket that holds this time, or null if there never was one or it has been replaced. */
    public @Nullable T valueAt(long timeMillis) {
        long start = startOf(timeMillis);
        WindowWrap<T> found = slots.get(slotOf(start));
        return found != null && found.startMillis() == start ? found.value() : null;
    }

    private int slotOf(long start) {
        return (int) Math.floorMod(start / bucketMillis, (long) slots.length());
    }
}
