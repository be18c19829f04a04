package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Step;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's range cut into steps, each summed apart. */
final class StepSeries<C extends Cell<C>> {
    private static final int MAX_POINTS = 2_500;
    private static final int MAX_POINTS_OF_ROWS = 100_000;

    /** Adds a cell's fields to a point that covers this range. */
    interface Describer<C> {
        void describe(@Nullable C cell, Map<String, @Nullable Object> point, long fromMillis, long toMillis);
    }

    private final RangeSums<C> sums;
    private final Describer<C> describer;
    private final List<Long> bounds;
    private final List<Caveat> caveats = new ArrayList<>();

    /** The steps fall where the plan allows, which may be coarser than the sums need. */
    StepSeries(ReportQuery query, Step asked, QueryPlan plan, RangeSums<C> sums, Describer<C> describer) {
        this.sums = sums;
        this.describer = describer;
        List<Long> exact = cut(query.fromMillis(), query.toMillis(), asked);

        long from = plan.floor(query.fromMillis());
        long to = query.fromMillis() == query.toMillis() ? from : plan.ceil(query.toMillis());
        if (asked.unit() == ChronoUnit.MINUTES
                && exact.size() > 2
                && exact.stream().anyMatch(at -> plan.floor(at) != at)) {
            bounds = cut(from, to, Step.HOUR);
            caveats.add(plan.widened("The series is by the hour"));
        } else {
            bounds = Stream.concat(exact.stream().limit(exact.size() - 1L).map(plan::floor), Stream.of(to))
                    .distinct()
                    .toList();
            if (!bounds.equals(exact)) {
                caveats.add(plan.widened("The series' steps are moved to whole hours of UTC"));
            }
        }
    }

    private static List<Long> cut(long from, long to, Step step) {
        List<Long> bounds = new ArrayList<>();
        for (long at = from; at < to; at = step.plus(at, 1)) {
            if (bounds.size() == MAX_POINTS) {
                throw new BadQueryException(
                        "a series has at most " + MAX_POINTS + " points; shorten the range or lengthen the step");
            }
            bounds.add(at);
        }
        bounds.add(to);
        return bounds;
    }

    List<Caveat> caveats() {
        return caveats;
    }

    /** A list of points for each key. The total has the empty key. */
    Map<List<String>, List<Map<String, @Nullable Object>>> pointsOf(List<List<String>> keys) {
        if ((long) keys.size() * (bounds.size() - 1) > MAX_POINTS_OF_ROWS) {
            throw new BadQueryException("the series of " + keys.size() + " rows would have over " + MAX_POINTS_OF_ROWS
                    + " points together; filter the rows, shorten the range or lengthen the step");
        }
        Map<List<String>, List<Map<String, @Nullable Object>>> points = new HashMap<>();
        keys.forEach(key -> points.put(key, new ArrayList<>()));
        for (int step = 1; step < bounds.size(); step++) {
            long from = bounds.get(step - 1);
            long to = bounds.get(step);
            ReportNode<C> table = sums.sum(from, to);
            points.forEach((key, ofKey) -> ofKey.add(point(table, key, from, to)));
        }
        return points;
    }

    private Map<String, @Nullable Object> point(ReportNode<C> table, List<String> key, long from, long to) {
        ReportNode<C> node = table;
        boolean lowerBound = table.lowerBound;
        for (int level = 0; node != null && level < key.size(); level++) {
            ReportNode<C> child = node.children().get(key.get(level));
            lowerBound |= child == null ? node.capped : child.lowerBound;
            node = child;
        }
        Map<String, @Nullable Object> point = new LinkedHashMap<>();
        point.put("time", from);
        describer.describe(node == null ? null : node.cell, point, from, to);
        if (lowerBound) {
            point.put("lowerBound", true);
        }
        return point;
    }
}
