package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;

/** Sums ranges of a report, stored and unsaved, under one projection. The ranges asked for must not overlap. */
final class RangeSums<C extends Cell<C>> {
    final QueryPlan plan;
    private final StoredReport<C> report;
    private final StoredRanges<C> stored;
    private final Consumer<Consumer<CellChange<C>>> unsaved;
    private final Projection projection;
    private final Map<StoredView, NavigableMap<Long, ReportNode<C>>> unsavedSlices = new HashMap<>();

    RangeSums(
            StoredReport<C> report,
            StoredRanges<C> stored,
            Consumer<Consumer<CellChange<C>>> unsaved,
            Projection projection,
            RetentionWatermarks watermarks) {
        this.report = report;
        this.stored = stored;
        this.unsaved = unsaved;
        this.projection = projection;
        this.plan = new QueryPlan(report.views, projection, watermarks);
    }

    ReportNode<C> sum(long fromMillis, long toMillis) {
        ReportNode<C> sum = new ReportNode<>();
        for (QueryPlan.Read read : plan.reads(fromMillis, toMillis)) {
            sum.absorb(stored.read(read, projection));
            StoredView needed = new StoredView(
                    read.view().resolution(),
                    read.view().dimensions().stream().filter(projection::needs).toList());
            unsavedSlices
                    .computeIfAbsent(needed, this::layOutUnsaved)
                    .subMap(read.fromMillis(), read.toMillis())
                    .values()
                    .forEach(slice -> sum.absorb(projection.apply(needed, slice)));
            CapTrimmer.trim(sum, projection.by(), report.limits);
        }
        return sum;
    }

    private NavigableMap<Long, ReportNode<C>> layOutUnsaved(StoredView view) {
        List<String> names = report.hours().names();
        SliceBuilder<C> slices = new SliceBuilder<>(report.shape, view);
        unsaved.accept(change -> {
            // A folded change may hide calls that the filters want, and marks the answer so.
            if (change.folded()
                    || projection.filters().entrySet().stream()
                            .allMatch(filter ->
                                    change.value(names.indexOf(filter.getKey())).equals(filter.getValue()))) {
                slices.add(change);
            }
        });
        return slices.byStart();
    }
}
