package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One analyzer's report in the store: turns changes into parts, and parts into slices. */
public final class StoredReport<C extends Cell<C>> {
    /** About fifty rows. */
    private static final long NARROW_SLICE_BYTES = 32 << 10;

    final String analyzer;
    final ReportShape<C> shape;
    final List<StoredView> views;
    final ReportLimits limits;
    final NodeCodec<C> codec;
    final Store store;
    private final LongSupplier partIds;
    private volatile boolean narrow;

    public StoredReport(String analyzer, ReportShape<C> shape, ReportLimits limits, Store store, LongSupplier partIds) {
        this.analyzer = analyzer;
        this.shape = shape;
        this.views = StoredView.of(shape);
        this.limits = limits;
        this.codec = new NodeCodec<>(shape);
        this.store = store;
        this.partIds = partIds;
    }

    public ReportShape<C> shape() {
        return shape;
    }

    /** While it is narrow, the parts that are written or merged have their quiet keys folded, to save disk. */
    public void setNarrow(boolean value) {
        narrow = value;
    }

    StoredView hours() {
        return views.get(0);
    }

    ReportLimits limitsNow() {
        return narrow
                ? new ReportLimits(limits.domains(), limits.types(), limits.names(), limits.hosts(), NARROW_SLICE_BYTES)
                : limits;
    }

    ReportPart toPart(SliceKey key, StoredView view, ReportNode<C> slice) {
        return toPart(key, view, slice, false, PartsFingerprint.OF_NOTHING);
    }

    ReportPart toPart(SliceKey key, StoredView view, ReportNode<C> slice, boolean merged, long sources) {
        CapTrimmer.trim(slice, view.dimensions(), limitsNow());
        return toPart(key, view, codec.encode(slice, merged && view.hasSubtotals()), sources);
    }

    /** The encoded slice must be within the caps. */
    ReportPart toPart(SliceKey key, StoredView view, ByteSink node, long sources) {
        return new ReportPart(partIds.getAsLong(), key, PartCodec.encode(sources, view.optionalNames(), node));
    }

    /** The whole of a part; null if it is damaged. */
    @Nullable
    ReportNode<C> decode(ReportPart part, StoredView view) {
        try {
            return codec.decode(PartCodec.decode(part), view);
        } catch (MalformedException e) {
            return null;
        }
    }
}
