package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A domain's unsaved changes as they were when first read, summed down to the dimensions that one query needs. Counting goes
 * on meanwhile, so without it an answer's total, rows and series would each be of another moment. For one thread.
 */
final class UnsavedSnapshot<C extends Cell<C>> implements Consumer<Consumer<CellChange<C>>> {
    private final Consumer<Consumer<CellChange<C>>> live;
    private final ReportShape<C> shape;
    private final Projection projection;
    private @Nullable List<CellChange<C>> copies;

    UnsavedSnapshot(Consumer<Consumer<CellChange<C>>> live, ReportShape<C> shape, Projection projection) {
        this.live = live;
        this.shape = shape;
        this.projection = projection;
    }

    /** A change's values in the other dimensions mean nothing. */
    @Override
    public void accept(Consumer<CellChange<C>> action) {
        if (copies == null) {
            copies = copy();
        }
        copies.forEach(action);
    }

    private List<CellChange<C>> copy() {
        List<Dimension> dimensions = shape.dimensions();
        int[] needed = IntStream.range(0, dimensions.size())
                .filter(place -> projection.needs(dimensions.get(place)))
                .toArray();
        Map<List<Object>, CellChange<C>> sums = new HashMap<>();
        live.accept(change -> {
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
