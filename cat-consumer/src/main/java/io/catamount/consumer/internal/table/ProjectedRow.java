package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A leaf of a projected report.
 *
 * @param overflow whether it holds the calls of keys that were folded
 * @param lowerBound whether some of its calls may be in an overflow row
 */
record ProjectedRow<C extends Cell<C>>(List<String> key, C cell, boolean overflow, boolean lowerBound) {
    /** The busiest first. */
    static <C extends Cell<C>> List<ProjectedRow<C>> of(ReportNode<C> table) {
        List<ProjectedRow<C>> rows = new ArrayList<>();
        collect(table, List.of(), false, false, rows);
        rows.sort(Comparator.<ProjectedRow<C>>comparingLong(row -> -row.cell.calls())
                .thenComparing(row -> row.key.toArray(String[]::new), Arrays::compare));
        return rows;
    }

    private static <C extends Cell<C>> void collect(
            ReportNode<C> node, List<String> key, boolean overflow, boolean lowerBound, List<ProjectedRow<C>> rows) {
        if (node.cell != null) {
            rows.add(new ProjectedRow<>(key, node.cell, overflow, lowerBound || node.lowerBound));
        }
        node.children()
                .forEach((value, child) -> collect(
                        child,
                        Stream.concat(key.stream(), Stream.of(value)).toList(),
                        overflow || (node.capped && value.equals(ReportLimits.OVERFLOW)),
                        lowerBound || node.lowerBound,
                        rows));
    }
}
