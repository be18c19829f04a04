package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    /** The parts that went into it, and those that could not. They stay where they are, so that queries go on reporting them. */
    final List<Long> ids = new ArrayList<>();

    final List<SliceKey> damaged = new ArrayList<>();

    private final StoredReport<C> report;
    private final StoredView view;
    private final ByteSink plain = new ByteSink();
    private CellRows<C> rows;
    private ReportNode<C> tree = new ReportNode<>();
    private long rowBytes;
    private long untrimmedBytes;

    SliceMerger(StoredReport<C> report, StoredView view) {
        this.report = report;
        this.view = view;
        rows = new CellRows<>(report.shape, new KeyNumbers());
    }

    /** Null if no part was sound. The source shows the parts to its argument, and may be asked twice. */
    @Nullable
    ReportPart merge(SliceKey key, Consumer<Consumer<ReportPart>> source) {
        try {
            source.accept(this::addRows);
            return toPart(key);
        } catch (MalformedException e) {
            // Only a tree can tell which part is damaged before it takes any of it.
            ids.clear();
            rows.clear();
            tree = new ReportNode<>();
            source.accept(this::addToTree);
            return toPart(key);
        }
    }

    private void addRows(ReportPart part) {
        PartCodec.Content content = PartCodec.decode(part);
        if (content.optional().equals(view.optionalNames())
                && NodeCodec.readRows(content.node(), view.placesIn(report.shape), rows)) {
            rowBytes += content.node().length;
        } else {
            absorb(
                    report.codec.decode(content, view, new Projection(Map.of(), view.dimensions())),
                    part.bytes().length);
        }
        ids.add(part.id());
        if (Math.max((long) ROW_HEAP_BYTES * rows.size(), 3 * rowBytes) > report.limits.sliceHeapBytes()) {
            encodeRows(SliceEncoder.Cells.COPIED);
            absorbEncoded();
        }
    }

    private void addToTree(ReportPart part) {
        ReportNode<C> slice = report.decode(part, view);
        if (slice == null) {
            damaged.add(part.key());
        } else {
            absorb(slice, part.bytes().length);
            ids.add(part.id());
        }
    }

    private void absorb(ReportNode<C> slice, long bytes) {
        tree.absorb(slice);
        untrimmedBytes += bytes;
        if (untrimmedBytes * HEAP_BYTES_PER_BYTE > report.limits.sliceHeapBytes()) {
            CapTrimmer.trim(tree, view.dimensions(), report.limits);
            untrimmedBytes = 0;
        }
    }

    private boolean encodeRows(SliceEncoder.Cells cells) {
        int firstRow = rows.linkBy(Resolution.DAY).values().iterator().next();
        return report.encode(rows, firstRow, view, cells, plain);
    }

    private void absorbEncoded() {
        rows = new CellRows<>(report.shape, new KeyNumbers());
        rowBytes = 0;
        absorb(report.codec.decode(plain.toByteArray()), plain.size());
    }

    private @Nullable ReportPart toPart(SliceKey key) {
        boolean subtotals = key.resolution() != Resolution.MINUTE;
        long sources = key.resolution() == Resolution.DAY
                ? ids.stream().mapToLong(PartsFingerprint::of).sum()
                : PartsFingerprint.OF_NOTHING;
        if (rows.size() > 0 && !tree.isBlank()) {
            encodeRows(SliceEncoder.Cells.COPIED);
            absorbEncoded();
        } else if (rows.size() > 0) {
            if (encodeRows(subtotals ? SliceEncoder.Cells.SUBTOTALLED : SliceEncoder.Cells.CHECKED)) {
                return report.toPart(key, view, plain, sources);
            }
            absorbEncoded();
        }
        return ids.isEmpty() ? null : report.toPart(key, view, tree, subtotals, sources);
    }
}
