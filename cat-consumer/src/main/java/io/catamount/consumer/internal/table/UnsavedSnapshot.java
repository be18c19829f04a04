package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A domain's unsaved changes as they were when first read, summed down to the dimensions that one query needs. Counting goes
 * on meanwhile, so without it an answer's total, rows and series would each be of another moment. For one thread.
 */
final class UnsavedSnapshot<C extends Cell<C>> {
    private final UnsavedChanges<C> live;
    private final ChangeScope scope;
    private final ReportShape<C> shape;
    private final Projection projection;
    private @Nullable List<CellChange<C>> copies;

    UnsavedSnapshot(UnsavedChanges<C> live, ChangeScope scope, ReportShape<C> shape, Projection projection) {
        this.scope = scope;
        this.live = live;
        this.shape = shape;
        this.projection = projection;
    }

    /** A change's values in the other dimensions mean nothing. */
    List<CellChange<C>> changes() {
        if (copies == null) {
            copies = copy();
        }
        return copies;
    }

    private List<CellChange<C>> copy() {
        List<Dimension> dimensions = shape.dimensions();
        int[] needed = IntStream.range(0, dimensions.size())
                .filter(place -> projection.needs(dimensions.get(place)))
                .toArray();
        Map<List<Object>, CellChange<C>> sums = new HashMap<>();
        live.read(scope, change -> {
            if (projection.mayWant(change, dimensions)) {
                List<Object> key = new ArrayList<>(List.of(change.minuteMillis(), change.folded()));
                for (int place : needed) {
                    key.add(change.value(place));
                }
                sums.computeIfAbsent(key, absent -> change.with(shape.newCell()))
                        .cell()
                        .merge(change.cell());
            }
        });
        return List.copyOf(sums.values());
    }
}
