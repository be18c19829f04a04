package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Filters a slice and sums it down to one dimension, or to a single cell. It takes the slice apart as it goes. */
final class Projection {
    private final List<String> dimensions;
    private final Map<String, String> filters;
    private final @Nullable String by;

    Projection(View view, Map<String, String> filters, @Nullable String by) {
        this.dimensions = view.names();
        this.filters = filters;
        this.by = by;
    }

    <C extends Cell<C>> ReportNode<C> apply(ReportNode<C> slice) {
        return project(slice, 0);
    }

    private <C extends Cell<C>> ReportNode<C> project(ReportNode<C> node, int level) {
        ReportNode<C> result = new ReportNode<>();
        if (level == dimensions.size()) {
            result.cell = node.cell;
            return result;
        }
        String wanted = filters.get(dimensions.get(level));
        boolean grouped = dimensions.get(level).equals(by);
        Map<String, ReportNode<C>> children = node.children();
        if (wanted == null) {
            result.capped = grouped && node.capped;
        } else {
            ReportNode<C> match = children.get(wanted);
            children = match == null ? Map.of() : Map.of(wanted, match);
            result.lowerBound = match == null && node.capped;
        }
        children.forEach((key, child) -> {
            ReportNode<C> projected = project(child, level + 1);
            // In a sum over every key it does not matter which of them a call was filed under.
            projected.lowerBound |= child.lowerBound && (grouped || wanted != null);
            if (grouped) {
                result.put(key, projected);
            } else {
                result.absorb(projected);
            }
        });
        return result;
    }
}
