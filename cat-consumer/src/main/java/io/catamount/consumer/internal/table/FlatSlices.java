package io.catamount.consumer.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.records.CodeMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The slices that a checkpoint is making of one report, as numbered nodes in flat arrays. For one thread.
 *
 * <p>In a wide fleet most leaves get one cell and no more. So a leaf keeps its first cell as the bytes that will be stored,
 * written while that cell is still in the processor's cache, and only a second cell makes it an object to merge into. The
 * collector then has next to nothing to copy.
 */
final class FlatSlices<C extends Cell<C>> {
    // A node's fields. No node has the number 0, which ends a list of children.
    private static final int KEY = 0;
    private static final int NEXT_SIBLING = 1;
    private static final int CHILDREN = 2;
    /** Of an inner node, its first child. Of a leaf, where its cell's bytes are, or the complement of its place in {@link #sums}. */
    private static final int CONTENT = 3;

    private static final int FIELDS = 4;

    private final ReportShape<C> shape;
    private final Map<String, Integer> keyNumbers = new HashMap<>();
    private final List<byte[]> keys = new ArrayList<>();

    private final BitSet capped = new BitSet();
    private final ByteSink cellBytes = new ByteSink();
    private final List<C> sums = new ArrayList<>();
    private int[] nodes = new int[64 * FIELDS];
    private int end = FIELDS;
    // One cell goes into several slices in a row.
    private @Nullable C lastCell;
    private int lastCellAt;

    /** Each slice has its own table of nodes, small enough to stay in the cache while its domain is written. */
    record Root(int node, CodeMap byParentAndKey) {}

    FlatSlices(ReportShape<C> shape) {
        this.shape = shape;
    }

    int numberOf(String key) {
        Integer known = keyNumbers.get(key);
        return known != null ? known : newKey(key);
    }

    private int newKey(String key) {
        keyNumbers.put(key, keys.size());
        keys.add(key.getBytes(UTF_8));
        return keys.size() - 1;
    }

    Root addRoot() {
        return new Root(addNode(), new CodeMap());
    }

    private int addNode() {
        if (end == nodes.length) {
            nodes = Arrays.copyOf(nodes, 2 * end);
        }
        end += FIELDS;
        return end - FIELDS;
    }

    /** Adds the child if it is new. */
    int child(Root root, int parent, int key) {
        // A level such as the version mostly has one key, so the latest child is tried first.
        int latest = nodes[parent + CONTENT];
        if (latest != 0 && nodes[latest + KEY] == key) {
            return latest;
        }
        int child = latest == 0 ? CodeMap.ABSENT : root.byParentAndKey.get(codeOf(parent, key));
        if (child != CodeMap.ABSENT) {
            return child;
        }
        child = addNode();
        nodes[child + KEY] = key;
        nodes[child + NEXT_SIBLING] = latest;
        nodes[parent + CONTENT] = child;
        nodes[parent + CHILDREN]++;
        root.byParentAndKey.add(codeOf(parent, key), child);
        return child;
    }

    private static long codeOf(int parent, int key) {
        return (long) parent << Integer.SIZE | key;
    }

    void markCapped(int node) {
        capped.set(node / FIELDS);
    }

    /** The cell is left as it is, and must not change while this is in use. */
    void add(int leaf, C cell) {
        int content = nodes[leaf + CONTENT];
        if (content == 0) {
            nodes[leaf + CONTENT] = store(cell);
            return;
        }
        if (content > 0) {
            sums.add(shape.readCell(new ByteSource(cellBytes.array(), content, endOfCell(content))));
            content = ~(sums.size() - 1);
            nodes[leaf + CONTENT] = content;
        }
        sums.get(~content).merge(cell);
    }

    @SuppressWarnings("ReferenceEquality")
    private int store(C cell) {
        if (cell != lastCell) {
            lastCell = cell;
            lastCellAt = NodeCodec.beginField(cellBytes);
            cell.writeTo(cellBytes);
            NodeCodec.endField(cellBytes, lastCellAt);
        }
        return lastCellAt;
    }

    private int endOfCell(int at) {
        return at + NodeCodec.lengthOfField(cellBytes.array(), at);
    }

    /** Writes the slice as {@link NodeCodec} reads it, and shows each of its nodes to the check. */
    void write(Root root, ByteSink out, CapTrimmer.Check check) {
        write(root.node, 0, out, check);
    }

    private void write(int node, int level, ByteSink out, CapTrimmer.Check check) {
        int children = nodes[node + CHILDREN];
        int content = nodes[node + CONTENT];
        out.writeByte((children == 0 ? NodeCodec.HAS_CELL : 0) | (capped.get(node / FIELDS) ? NodeCodec.CAPPED : 0));
        if (children == 0) {
            int start = NodeCodec.beginField(out);
            if (content > 0) {
                out.write(cellBytes.array(), content, endOfCell(content));
            } else {
                sums.get(~content).writeTo(out);
            }
            NodeCodec.endField(out, start);
        }
        out.writeVarint(children);
        check.node(level, children);
        for (int child = children == 0 ? 0 : content; child != 0; child = nodes[child + NEXT_SIBLING]) {
            byte[] key = keys.get(nodes[child + KEY]);
            out.writeSized(key, 0, key.length);
            check.key(key.length);
            int start = NodeCodec.beginField(out);
            write(child, level + 1, out, check);
            NodeCodec.endField(out, start);
        }
    }
}
