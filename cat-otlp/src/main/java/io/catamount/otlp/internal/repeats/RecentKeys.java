package io.catamount.otlp.internal.repeats;

import java.util.Arrays;

/**
 * The latest of a stream of hashes, each with a value if asked. Every span passes through one of these, so it is two flat
 * tables: when the newer is full, the older is emptied and takes its place. For one thread at a time.
 */
public final class RecentKeys {
    private static final int FIRST_SLOTS = 1 << 10;

    /** The longs in a slot. */
    private final int width;

    private final int maxSlots;
    private long[] newer;
    private long[] older;
    private int count;

    /** Only written, so that the compiler keeps the loads of {@link #prefetch}. */
    @SuppressWarnings("unused")
    private long touched;

    public RecentKeys(long heapBytes, boolean withValues) {
        width = withValues ? 2 : 1;
        maxSlots = (int) Math.max(FIRST_SLOTS, Math.min(1 << 26, heapBytes / 2 / Long.BYTES / width));
        newer = new long[FIRST_SLOTS * width];
        older = new long[width];
    }

    /** A key is remembered until at least so many others have been added. */
    public int guaranteed() {
        return maxSlots / 4 * 3;
    }

    /** Call it for a batch of keys before they are looked up. With no branch between them, their cache misses overlap. */
    public void prefetch(long[] keys) {
        long sum = 0;
        for (long key : keys) {
            sum += newer[homeOf(newer, key)] + older[homeOf(older, key)];
        }
        touched = sum;
    }

    public boolean contains(long key) {
        return newer[slotOf(newer, key)] != 0 || older[slotOf(older, key)] != 0;
    }

    /** Zero if the key is not known. */
    public long get(long key) {
        int slot = slotOf(newer, key);
        return newer[slot] != 0 ? newer[slot + 1] : older[slotOf(older, key) + 1];
    }

    public void add(long key) {
        insert(key);
    }

    public void put(long key, long value) {
        int slot = insert(key);
        newer[slot + 1] = value;
    }

    private int insert(long key) {
        if (count >= newer.length / width / 4 * 3) {
            makeRoom();
        }
        int slot = slotOf(newer, key);
        count += newer[slot] == 0 ? 1 : 0;
        newer[slot] = key | 1;
        return slot;
    }

    private void makeRoom() {
        long[] full = newer;
        if (full.length == maxSlots * width) {
            newer = older.length == full.length ? older : new long[full.length];
            Arrays.fill(newer, 0);
            older = full;
            count = 0;
            return;
        }
        newer = new long[(int) Math.min((long) maxSlots * width, 4L * full.length)];
        for (int slot = 0; slot < full.length; slot += width) {
            if (full[slot] != 0) {
                System.arraycopy(full, slot, newer, slotOf(newer, full[slot]), width);
            }
        }
    }

    /** Where the key is, or else the free slot where it belongs. Its lowest bit is not kept, so that no key is zero. */
    private int slotOf(long[] table, long key) {
        int slot = homeOf(table, key);
        while (table[slot] != 0 && table[slot] != (key | 1)) {
            slot = slot + width == table.length ? 0 : slot + width;
        }
        return slot;
    }

    private int homeOf(long[] table, long key) {
        return (int) (((key >>> 32) * table.length) >>> 32) & -width;
    }
}
