package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import java.util.List;
import java.util.Map;

/**
 * Filters a slice and sums it down to some of its dimensions, or to a single cell.
 *
 * @param by in the order of the report's dimensions
 */
record Projection(Map<String, String> filters, List<Dimension> by) {
    static final Projection NONE = new Projection(Map.of(), List.of());

    boolean needs(Dimension dimension) {
        return by.contains(dimension) || filters.containsKey(dimension.name());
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
        String wanted = filters.get(levels.get(level).name());
        boolean grouped = by.contains(levels.get(level));
        Map<String, ReportNode<C>> children = node.children();
        if (wanted == null) {
            result.capped = grouped && node.capped;
        } else {
            ReportNode<C> match = children.get(wanted);
            children = match == null ? Map.of() : Map.of(wanted, match);
            result.lowerBound = match == null && node.capped;
        }
        children.forEach((key, child) -> {
            ReportNode<C> projected = project(levels, child, level + 1);
            // In a sum over every key it does not matter which of them a call was filed under.
            projected.lowerBound |= child.lowerBound && (grouped || wanted != null);
            if (!grouped) {
                result.absorb(projected);
            } else if (!projected.isBlank()) {
                result.put(key, projected);
            }
        });
        return result;
    }
}
