package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.ReportLimits;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Lays unsaved changes out for a query, as the slices of one view of one domain. It copies the cells. For one thread. */
final class SliceBuilder<C extends Cell<C>> {
    private final ReportShape<C> shape;
    private final StoredView view;
    private final int[] places;
    private final NavigableMap<Long, ReportNode<C>> byStart = new TreeMap<>();

    /** Kept apart and merged last, which marks the rows that may have lost calls to it. */
    private final Map<Long, ReportNode<C>> folded = new HashMap<>();

    SliceBuilder(ReportShape<C> shape, StoredView view) {
        this.shape = shape;
        this.view = view;
        this.places = view.placesIn(shape);
    }

    void add(CellChange<C> change) {
        ReportNode<C> node = (change.folded() ? folded : byStart)
                .computeIfAbsent(view.resolution().floor(change.minuteMillis()), start -> new ReportNode<>());
        for (int place : places) {
            node.capped |= change.folded() && change.value(place).equals(ReportLimits.OVERFLOW);
            node = node.child(change.value(place));
        }
        if (node.cell == null) {
            node.cell = shape.newCell();
        }
        node.cell.merge(change.cell());
    }

    NavigableMap<Long, ReportNode<C>> byStart() {
        folded.forEach((start, slice) ->
                byStart.computeIfAbsent(start, absent -> new ReportNode<>()).absorb(slice));
        folded.clear();
        return byStart;
    }
}
