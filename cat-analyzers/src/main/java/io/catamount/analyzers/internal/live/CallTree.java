package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.DefaultNode;
import io.catamount.analyzers.node.EntranceNode;
import io.catamount.analyzers.node.Resource;
import io.catamount.analyzers.node.StatisticNode;
import io.catamount.analyzers.node.Windows;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One domain's call tree, as numbered <i>paths</i> in arrays of a fixed capacity. A parent's number is below its
 * children's. One thread at a time.
 *
 * <p>It becomes {@link DefaultNode}s only for a reader.
 */
final class CallTree {
    static final int NONE = -1;
    static final int ROOT = 0;
    static final int MIN_CAPACITY = 16;
    static final int MAX_CAPACITY = 8_192;
    static final int BYTES_PER_PATH = SecondCounts.bytesPerPlace(LiveView.TREE_SECONDS) + 60;

    private static final int TOP_OVERFLOW = 1;
    private static final long OVERFLOW_KEY = 0;
    private static final long NUMBER_MASK = MAX_CAPACITY - 1;

    final SecondCounts counts;

    /** A hash table. Each slot is a path's key with its number in place of the lowest bits, which chose the slot. */
    private final long[] slots;

    private final long[] keys;
    private final int[] parents;
    private final byte[] depths;
    private final Resource[] ids;
    private final long[] aggregatedMillis;
    private int size;

    CallTree() {
        this(new SecondCounts(LiveView.TREE_SECONDS, MIN_CAPACITY), MIN_CAPACITY);
        put(1, ROOT, LiveDomain.OVERFLOW);
        add(ROOT, OVERFLOW_KEY, LiveDomain.OVERFLOW);
    }

    private CallTree(SecondCounts counts, int capacity) {
        this.counts = counts;
        slots = new long[4 * Integer.highestOneBit(capacity - 1)];
        keys = new long[capacity];
        parents = new int[capacity];
        depths = new byte[capacity];
        ids = new Resource[capacity];
        aggregatedMillis = new long[capacity];
    }

    int capacity() {
        return keys.length;
    }

    /** The last eighth is for overflow nodes. */
    boolean isFull() {
        return size >= capacity() - capacity() / 8;
    }

    boolean mayHaveChildren(int path) {
        return depths[path] < LiveView.MAX_DEPTH;
    }

    int find(int parent, long labelKey) {
        long key = NodeKeys.join(keys[parent], labelKey);
        int mask = slots.length - 1;
        for (int slot = (int) key & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
            if (((slots[slot] ^ key) & ~NUMBER_MASK) == 0) {
                return (int) (slots[slot] & NUMBER_MASK);
            }
        }
        return NONE;
    }

    int add(int parent, long labelKey, Resource id) {
        return put(NodeKeys.join(keys[parent], labelKey), parent, id);
    }

    /** The path for the parent's children that have none. If even that has no room, there is one at the top. */
    int overflowUnder(int parent) {
        int known = find(parent, OVERFLOW_KEY);
        if (known != NONE) {
            return known;
        }
        return size < capacity() ? add(parent, OVERFLOW_KEY, LiveDomain.OVERFLOW) : TOP_OVERFLOW;
    }

    private int put(long key, int parent, Resource id) {
        int path = size++;
        keys[path] = key;
        parents[path] = parent;
        ids[path] = id;
        if (path != ROOT) {
            depths[path] = (byte) (depths[parent] + 1);
            int slot = (int) key & (slots.length - 1);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = (key & ~NUMBER_MASK) | path;
        }
        return path;
    }

    void markAggregated(int path, long timeMillis) {
        aggregatedMillis[path] = timeMillis;
    }

    /** A copy whose paths have the same numbers. */
    CallTree copy(int capacity) {
        return renumbered(IntStream.range(0, size).toArray(), counts.copy(capacity), capacity);
    }

    /** The tree to go on with: one without the paths idle since this time, or this if they are too few to be worth it. */
    CallTree withoutIdle(long sinceMillis, boolean always) {
        boolean[] kept = new boolean[size];
        kept[TOP_OVERFLOW] = true;
        for (int path = size - 1; path > ROOT; path--) {
            kept[path] = kept[path] || counts.hasAnySince(path, sinceMillis);
            kept[parents[path]] |= kept[path];
        }
        int[] numbers = new int[size];
        int left = 0;
        for (int path = 0; path < size; path++) {
            numbers[path] = kept[path] ? left++ : NONE;
        }
        boolean worthIt = left < size && (always || isFull() || left < size / 2);
        if (!worthIt) {
            return this;
        }
        // A busy tree is pruned at every sweep, so its large counts are copied only when that frees much.
        counts.renumber(numbers, left);
        int enough = Math.max(MIN_CAPACITY, left + left / 2);
        return enough > capacity() * 3 / 4
                ? renumbered(numbers, counts, capacity())
                : renumbered(numbers, counts.copy(enough), enough);
    }

    private CallTree renumbered(int[] numbers, SecondCounts newCounts, int capacity) {
        CallTree copy = new CallTree(newCounts, capacity);
        for (int path = 0; path < size; path++) {
            if (numbers[path] != NONE) {
                copy.put(keys[path], numbers[parents[path]], ids[path]);
                copy.aggregatedMillis[numbers[path]] = aggregatedMillis[path];
            }
        }
        return copy;
    }

    /** The entry points that the query chooses, with all below them. It notes the nodes that rest on aggregates. */
    EntranceNode toNodes(
            LiveQuery query, long fromMillis, long toMillis, Windows windows, Set<StatisticNode> aggregated) {
        EntranceNode entrance = new EntranceNode(new Resource("", query.domain()), windows);
        @Nullable DefaultNode[] nodes = new DefaultNode[size];
        nodes[ROOT] = entrance;
        for (int path = ROOT + 1; path < size; path++) {
            DefaultNode parent = nodes[parents[path]];
            if (parent == null || (parents[path] == ROOT && !query.matches(ids[path]))) {
                continue;
            }
            DefaultNode node = new DefaultNode(ids[path], null, windows);
            nodes[path] = node;
            parent.addChild(node);
            counts.addTo(node, path, fromMillis, toMillis);
            if (aggregatedMillis[path] >= fromMillis) {
                aggregated.add(node);
            }
        }
        return entrance;
    }
}
