package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One analyzer's report in the store: turns changes into parts, and merges a slice's parts once there are several. */
public final class StoredReport<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(StoredReport.class);

    /** A busy slice is merged every so many checkpoints: often enough for queries, and seldom rewritten. */
    private static final int MERGE_AT_PARTS = 8;

    final String analyzer;
    final ReportShape<C> shape;
    final List<View> views;
    final ReportLimits limits;
    private final Store store;
    private final LongSupplier partIds;
    private final Set<SliceKey> damaged = ConcurrentHashMap.newKeySet();

    public StoredReport(AnalyzerDefinition<C> definition, ReportLimits limits, Store store, LongSupplier partIds) {
        this.analyzer = definition.name();
        this.shape = definition.shape();
        this.views = View.of(shape);
        this.limits = limits;
        this.store = store;
        this.partIds = partIds;
    }

    /** The parts that would add these changes to the store. The changes are left as they are. */
    public List<ReportPart> toParts(List<Change<C>> changes) {
        List<ReportPart> parts = new ArrayList<>();
        changes.stream().collect(Collectors.groupingBy(Change::domain)).forEach((domain, ofDomain) -> {
            for (View view : views) {
                Slices<C> slices = new Slices<>(shape, view);
                ofDomain.forEach(slices::add);
                slices.byStart()
                        .forEach((start, slice) -> parts.add(toPart(view.key(analyzer, domain, start), view, slice)));
            }
        });
        return parts;
    }

    /** Merges the slices that have many parts, and those that ended before {@code settledMillis}. */
    public void compact(long settledMillis, BooleanSupplier stopping) {
        store.unmerged(analyzer).forEach((key, parts) -> {
            boolean settled = key.startMillis() + key.resolution().millis() <= settledMillis;
            for (View view : views) {
                if ((settled || parts >= MERGE_AT_PARTS)
                        && view.key(analyzer, key.domain(), key.startMillis()).equals(key)
                        && !(settled && parts == 1 && damaged.contains(key))
                        && !stopping.getAsBoolean()) {
                    merge(key, view);
                }
            }
        });
    }

    private void merge(SliceKey key, View view) {
        ReportNode<C> merged = new ReportNode<>();
        List<Long> ids = new ArrayList<>();
        store.read(key, key.startMillis() + 1, part -> {
            // A damaged part stays where it is, so that queries go on owning up to it.
            ReportNode<C> slice = PartCodec.decode(part, shape);
            if (slice != null) {
                ids.add(part.id());
                merged.absorb(slice);
                Trimmer.trim(merged, view.dimensions(), limits);
            } else {
                damaged.add(key);
            }
        });
        if (ids.isEmpty() || !store.replace(ids, toPart(key, view, merged))) {
            LOG.debug("{} changed while it was being merged", key);
        }
    }

    /** Visits each part with the start of its slice. A damaged one comes as null. */
    void read(
            View view,
            String domain,
            long fromMillis,
            long toMillis,
            BiConsumer<Long, @Nullable ReportNode<C>> visitor) {
        store.read(
                view.key(analyzer, domain, fromMillis),
                toMillis,
                part -> visitor.accept(part.key().startMillis(), PartCodec.decode(part, shape)));
    }

    private ReportPart toPart(SliceKey key, View view, ReportNode<C> slice) {
        Trimmer.trim(slice, view.dimensions(), limits);
        return new ReportPart(partIds.getAsLong(), key, PartCodec.encode(slice));
    }
}
