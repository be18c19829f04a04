package io.catamount.consumer.internal.table;

import static java.util.stream.Collectors.joining;

import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.List;

/**
 * One of the forms in which a report is stored: some of its dimensions, by the minute, the hour or the day.
 *
 * @param optional those of the report's dimensions that the view's name leaves out, so that parts from before they were added still belong to it
 */
record StoredView(Resolution resolution, List<Dimension> dimensions, List<Dimension> optional, String name) {
    StoredView(Resolution resolution, List<Dimension> dimensions, List<Dimension> optional) {
        this(
                resolution,
                dimensions,
                optional,
                dimensions.stream()
                        .filter(one -> !optional.contains(one))
                        .map(Dimension::name)
                        .collect(joining(",")));
    }

    /** The hour view, then the minute views. */
    static List<StoredView> of(ReportShape<?> shape) {
        List<StoredView> views = new ArrayList<>();
        views.add(new StoredView(Resolution.HOUR, shape.dimensions(), shape.optionalDimensions()));
        shape.minuteViews()
                .forEach(dimensions ->
                        views.add(new StoredView(Resolution.MINUTE, dimensions, shape.optionalDimensions())));
        return views;
    }

    /** Once its parts are merged. */
    boolean hasSubtotals() {
        return resolution != Resolution.MINUTE;
    }

    StoredView rolledUp() {
        return new StoredView(Resolution.DAY, dimensions, optional);
    }

    /** With only the dimensions that the projection needs. */
    StoredView narrowedTo(Projection projection) {
        return new StoredView(
                resolution, dimensions.stream().filter(projection::needs).toList(), optional);
    }

    /** Where each of its dimensions is among the report's. */
    int[] placesIn(ReportShape<?> shape) {
        return dimensions.stream().mapToInt(shape.dimensions()::indexOf).toArray();
    }

    List<String> names() {
        return dimensions.stream().map(Dimension::name).toList();
    }

    List<String> optionalNames() {
        return optional.stream()
                .filter(dimensions::contains)
                .map(Dimension::name)
                .toList();
    }

    SliceKey key(String analyzer, String domain, long startMillis) {
        return new SliceKey(analyzer, domain, resolution, name, startMillis);
    }
}
