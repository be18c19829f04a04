package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges parts of one view into one. Their leaves become {@link CellRows}, so a cell is an object only while its key is being written.
 * What needs the caps or their marks goes through a tree of {@link ReportNode}s instead. For one use.
 */
final class SliceMerger<C extends Cell<C>> {
    /** What a row may take once it is in a tree. */
    private static final int ROW_HEAP_BYTES = 500;

    /** At worst, for long names that compress well. */
    private static final int HEAP_BYTES_PER_BYTE = 200;

    /** The parts that went into it. */
    final List<Long> ids = new ArrayList<>();

    private final StoredReport<C> report;
    private final StoredView view;
    private final Consumer<SliceKey> onDamage;
    private final ByteSink plain = new ByteSink();
    private final CellRows<C> rows;
    private ReportNode<C> tree = new ReportNode<>();
    private long rowBytes;
    private long untrimmedBytes;

    /** A damaged part is left out. It stays where it is, so that queries go on reporting it. */
    SliceMerger(StoredReport<C> report, StoredView view, Consumer<SliceKey> onDamage) {
        this.report = report;
        this.view = view;
        this.onDamage = onDamage;
        rows = new CellRows<>(report.shape, new KeyNumbers());
    }

    /** Null if no part was sound. The source shows the parts to its argument, and may be asked twice. */
    @Nullable
    ReportPart merge(SliceKey key, Consumer<Consumer<ReportPart>> source) {
        try {
            source.accept(this::addToRows);
            return toPart(key);
        } catch (MalformedException e) {
            // Only a tree can tell which part is damaged before it takes any of it.
            ids.clear();
            rows.clear();
            tree = new ReportNode<>();
            source.accept(part -> addToTree(part, report.decode(part, view)));
            return toPart(key);
        }
    }

    private void addToRows(ReportPart part) {
        PartCodec.Content content = PartCodec.decode(part);
        if (content.optional().equals(view.optionalNames()) && report.codec.readRows(content.node(), view, rows)) {
            ids.add(part.id());
        } else {
            addToTree(part, report.codec.decode(content, view));
        }
        rowBytes += content.node().length;
        // In a flood of names, few rows share a key, and each takes several nodes.
        if (Math.max((long) ROW_HEAP_BYTES * rows.size() + 4 * rows.keys.heapBytes, 3 * rowBytes)
                > report.limits.sliceHeapBytes()) {
            moveRowsToTree();
        }
    }

    private void addToTree(ReportPart part, @Nullable ReportNode<C> slice) {
        if (slice == null) {
            onDamage.accept(part.key());
            return;
        }
        ids.add(part.id());
        tree.absorb(slice);
        untrimmedBytes += part.bytes().length;
        if (untrimmedBytes * HEAP_BYTES_PER_BYTE > report.limits.sliceHeapBytes()) {
            CapTrimmer.trim(tree, view.dimensions(), report.limits);
            untrimmedBytes = 0;
        }
    }

    private void moveRowsToTree() {
        for (int firstRow : rows.linkBy(Resolution.DAY).values()) {
            tree.absorb(new SliceEncoder<>(report, view, rows, false, plain).toTree(firstRow));
            CapTrimmer.trim(tree, view.dimensions(), report.limits);
        }
        rows.clear();
        rows.keys.clear();
        rowBytes = 0;
    }

    private @Nullable ReportPart toPart(SliceKey key) {
        long sources = key.resolution() == Resolution.DAY
                ? ids.stream().mapToLong(PartsFingerprint::of).sum()
                : PartsFingerprint.OF_NOTHING;
        if (rows.size() > 0 && tree.isBlank()) {
            int firstRow = rows.linkBy(Resolution.DAY).values().iterator().next();
            return new SliceEncoder<>(report, view, rows, true, plain).toPart(key, firstRow, sources);
        }
        moveRowsToTree();
        return ids.isEmpty() ? null : report.toPart(key, view, tree, true, sources);
    }
}
