package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The plain bytes of a {@link ReportNode}. Lengths let a reader step over what it does not need.
 *
 * <pre>
 * node = flags [length cell] childCount (key length node)*
 * flags: 1 has a cell, 2 capped, 4 lower bound      lengths are 4 bytes; other numbers are varints
 * </pre>
 *
 * A cell in a node that has children is their subtotal, so that a query by type need not read every name and host.
 */
final class NodeCodec<C extends Cell<C>> {
    static final int HAS_CELL = 1;
    private static final int CAPPED = 2;
    private static final int LOWER_BOUND = 4;
    private static final int LENGTH_BYTES = 4;
    private static final byte[] NO_LENGTH = new byte[LENGTH_BYTES];
    private static final VarHandle LENGTH = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private final ReportShape<C> shape;

    NodeCodec(ReportShape<C> shape) {
        this.shape = shape;
    }

    ByteSink encode(ReportNode<C> root, boolean withSubtotals) {
        ByteSink sink = new ByteSink();
        write(root, withSubtotals, sink);
        return sink;
    }

    /** Returns the sum of the node's cells, if there are subtotals. */
    private @Nullable C write(ReportNode<C> node, boolean withSubtotals, ByteSink sink) {
        int start = sink.size();
        sink.writeByte((node.capped ? CAPPED : 0) | (node.lowerBound ? LOWER_BOUND : 0));
        sink.writeVarint(node.children().size());
        C sum = withSubtotals && node.children().size() > 1 ? shape.newCell() : null;
        C last = null;
        for (Map.Entry<String, ReportNode<C>> child : node.children().entrySet()) {
            sink.writeString(child.getKey());
            int field = beginField(sink);
            last = write(child.getValue(), withSubtotals, sink);
            endField(sink, field);
            if (sum != null && last != null) {
                sum.merge(last);
            }
        }
        C cell = node.children().isEmpty() ? node.cell : sum;
        return cell == null ? last : insertCell(sink, start, cell);
    }

    /** Gives a cell to the node that starts there and ends the sink. A subtotal comes before the children, but is known only after them. */
    static <C extends Cell<C>> C insertCell(ByteSink sink, int node, C cell) {
        int end = sink.size();
        int field = beginField(sink);
        cell.writeTo(sink);
        endField(sink, field);
        byte[] bytes = sink.array();
        byte[] inserted = Arrays.copyOfRange(bytes, end, sink.size());
        System.arraycopy(bytes, node + 1, bytes, node + 1 + inserted.length, end - node - 1);
        System.arraycopy(inserted, 0, bytes, node + 1, inserted.length);
        bytes[node] |= HAS_CELL;
        return cell;
    }

    /** Leaves room for a length, and returns where the field's own bytes start. */
    static int beginField(ByteSink sink) {
        sink.write(NO_LENGTH, 0, LENGTH_BYTES);
        return sink.size();
    }

    static void endField(ByteSink sink, int start) {
        LENGTH.set(sink.array(), start - LENGTH_BYTES, sink.size() - start);
    }

    static int lengthOfField(byte[] bytes, int start) {
        return (int) LENGTH.get(bytes, start - LENGTH_BYTES);
    }

    ReportNode<C> decode(byte[] bytes) {
        return new Reader(bytes, List.of(), new BitSet(), Integer.MAX_VALUE).read(new ByteSource(bytes), 0);
    }

    ReportNode<C> decode(PartCodec.Content part, StoredView view) {
        return decode(part, view, new Projection(Map.of(), view.dimensions()));
    }

    /** Only as much of a view's slice as the projection needs. */
    ReportNode<C> decode(PartCodec.Content part, StoredView view, Projection projection) {
        List<@Nullable Predicate<String>> wanted = new ArrayList<>();
        BitSet absent = new BitSet();
        for (Dimension dimension : view.dimensions()) {
            absent.set(
                    wanted.size(),
                    view.optional().contains(dimension) && !part.optional().contains(dimension.name()));
            wanted.add(projection.filters().get(dimension.name()));
        }
        return new Reader(part.node(), wanted, absent, projection.depthIn(view)).read(new ByteSource(part.node()), 0);
    }

    /** Adds a row for each leaf, all of one minute. False, with none added, if a cap has marked any node. */
    boolean readRows(byte[] node, StoredView view, CellRows<C> rows) {
        int before = rows.size();
        int[] key = new int[shape.dimensions().size()];
        boolean unmarked = readRows(node, new ByteSource(node), view.placesIn(shape), 0, key, rows);
        if (!unmarked) {
            rows.truncate(before);
        }
        return unmarked;
    }

    private static boolean readRows(
            byte[] bytes, ByteSource source, int[] places, int level, int[] key, CellRows<?> rows) {
        int flags = source.readByte();
        int cell = (flags & HAS_CELL) == 0 ? 0 : skipField(bytes, source);
        if (level == places.length && flags == HAS_CELL) {
            rows.addAsBytes(key, 0, out -> out.write(bytes, cell, source.position()));
            return source.readVarint() == 0;
        }
        long children = source.readVarint();
        boolean plain = flags <= HAS_CELL && level < places.length && children > 0;
        for (; plain && children > 0; children--) {
            key[places[level]] = rows.keys.numberOf(source.readString());
            source.skip(LENGTH_BYTES);
            plain = readRows(bytes, source, places, level + 1, key, rows);
        }
        return plain;
    }

    /** Returns where the field's own bytes start. */
    private static int skipField(byte[] bytes, ByteSource source) {
        return source.skip(lengthOfField(bytes, source.skip(LENGTH_BYTES) + LENGTH_BYTES));
    }

    private final class Reader {
        private final byte[] bytes;
        private final List<@Nullable Predicate<String>> wantedKeys;
        private final BitSet absentLevels;
        private final int depth;

        Reader(byte[] bytes, List<@Nullable Predicate<String>> wantedKeys, BitSet absentLevels, int depth) {
            this.absentLevels = absentLevels;
            this.bytes = bytes;
            this.wantedKeys = wantedKeys;
            this.depth = depth;
        }

        ReportNode<C> read(ByteSource source, int level) {
            return level < depth && absentLevels.get(level)
                    ? underTheEmptyKey(source, level)
                    : readStored(source, level);
        }

        private ReportNode<C> underTheEmptyKey(ByteSource source, int level) {
            ReportNode<C> node = new ReportNode<>();
            ReportNode<C> only = read(source, level + 1);
            node.lowerBound = only.lowerBound;
            only.lowerBound = false;
            Predicate<String> wanted = wantedKeys.get(level);
            if (wanted == null || wanted.test("")) {
                node.put("", only);
            }
            return node;
        }

        private ReportNode<C> readStored(ByteSource source, int level) {
            ReportNode<C> node = new ReportNode<>();
            int flags = source.readByte();
            node.capped = (flags & CAPPED) != 0;
            node.lowerBound = (flags & LOWER_BOUND) != 0;
            ByteSource cell = (flags & HAS_CELL) != 0 ? nextField(source) : null;
            long children = source.readVarint();
            if (cell != null && (children == 0 || level >= depth)) {
                node.cell = shape.readCell(cell);
                return node;
            }
            Predicate<String> wanted = level < wantedKeys.size() ? wantedKeys.get(level) : null;
            for (; children > 0; children--) {
                String key = source.readString();
                ByteSource child = nextField(source);
                if (wanted == null || wanted.test(key)) {
                    node.put(key, read(child, level + 1));
                }
            }
            return node;
        }

        private ByteSource nextField(ByteSource source) {
            return new ByteSource(bytes, skipField(bytes, source), source.position());
        }
    }
}
