package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.report.ReportLimits;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Filters a slice and sums it down to some of its dimensions, or to a single cell.
 *
 * @param by in the order of the report's dimensions
 */
record Projection(Map<String, Predicate<String>> filters, List<Dimension> by) {
    static final Projection NONE = new Projection(Map.of(), List.of());

    /** The usual filter. */
    record Is(String value) implements Predicate<String> {
        @Override
        public boolean test(String key) {
            return value.equals(key);
        }
    }

    boolean needs(Dimension dimension) {
        return by.contains(dimension) || filters.containsKey(dimension.name());
    }

    /** A folded change may hide calls that the filters want, and marks the answer so. */
    boolean mayWant(CellChange<?> change, List<Dimension> dimensions) {
        for (int place = 0; place < dimensions.size() && !change.folded(); place++) {
            Predicate<String> filter = filters.get(dimensions.get(place).name());
            if (filter != null && !filter.test(change.value(place))) {
                return false;
            }
        }
        return true;
    }

    /** How many of the view's levels matter. Those below are only summed. */
    int depthIn(StoredView view) {
        int depth = view.dimensions().size();
        while (depth > 0 && !needs(view.dimensions().get(depth - 1))) {
            depth--;
        }
        return depth;
    }

    /** It takes the slice apart as it goes. */
    <C extends Cell<C>> ReportNode<C> apply(StoredView view, ReportNode<C> slice) {
        return project(view.dimensions().subList(0, depthIn(view)), slice, 0);
    }

    private <C extends Cell<C>> ReportNode<C> project(List<Dimension> levels, ReportNode<C> node, int level) {
        ReportNode<C> result = new ReportNode<>();
        if (level == levels.size()) {
            node.forEachCell(result::absorb);
            return result;
        }
        Predicate<String> filter = filters.get(levels.get(level).name());
        boolean grouped = by.contains(levels.get(level));
        // A filter that takes the overflow row loses nothing to it.
        boolean picks = filter != null && (filter instanceof Is || !filter.test(ReportLimits.OVERFLOW));
        Map<String, ReportNode<C>> children = node.children();
        if (filter instanceof Is wanted) {
            ReportNode<C> match = children.get(wanted.value);
            children = match == null ? Map.of() : Map.of(wanted.value, match);
            result.lowerBound = match == null && node.capped;
        } else {
            result.lowerBound = picks && node.capped;
            result.capped = !picks && grouped && node.capped;
        }
        children.forEach((key, child) -> {
            if (filter != null && !filter.test(key)) {
                return;
            }
            ReportNode<C> projected = project(levels, child, level + 1);
            // In a sum over every key it does not matter which of them a call was filed under.
            projected.lowerBound |= child.lowerBound && (grouped || picks);
            if (!grouped) {
                result.absorb(projected);
            } else if (!projected.isBlank()) {
                result.put(key, projected);
            }
        });
        return result;
    }
}
