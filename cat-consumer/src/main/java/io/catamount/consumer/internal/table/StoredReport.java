package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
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

    /** The parts that would add these changes to the store. The changes are left as they are. */
    public List<ReportPart> toParts(List<CellChange<C>> changes) {
        List<ReportPart> parts = new ArrayList<>();
        changes.stream().collect(Collectors.groupingBy(CellChange::domain)).forEach((domain, ofDomain) -> {
            for (StoredView view : views) {
                SliceBuilder<C> slices = new SliceBuilder<>(shape, view);
                ofDomain.forEach(slices::add);
                slices.byStart()
                        .forEach((start, slice) -> parts.add(toPart(
                                view.key(analyzer, domain, start), view, slice, false, PartsFingerprint.OF_NOTHING)));
            }
        });
        return parts;
    }

    StoredView hours() {
        return views.get(0);
    }

    ReportPart toPart(SliceKey key, StoredView view, ReportNode<C> slice, boolean withSubtotals, long sources) {
        CapTrimmer.trim(
                slice,
                view.dimensions(),
                narrow
                        ? new ReportLimits(
                                limits.domains(), limits.types(), limits.names(), limits.hosts(), NARROW_SLICE_BYTES)
                        : limits);
        byte[] bytes = PartCodec.encode(new PartCodec.Content(sources, codec.encode(slice, withSubtotals)));
        return new ReportPart(partIds.getAsLong(), key, bytes);
    }

    /** The whole of a part; null if it is damaged. */
    @Nullable
    ReportNode<C> decode(ReportPart part) {
        try {
            return codec.decode(PartCodec.decode(part).node());
        } catch (MalformedException e) {
            return null;
        }
    }
}
