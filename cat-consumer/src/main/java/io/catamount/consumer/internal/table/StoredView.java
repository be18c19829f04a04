package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.List;

/** One of the forms in which a report is stored: some of its dimensions, by the minute, the hour or the day. */
record StoredView(Resolution resolution, List<Dimension> dimensions) {
    /** The hour view, then the minute views. */
    static List<StoredView> of(ReportShape<?> shape) {
        List<StoredView> views = new ArrayList<>();
        views.add(new StoredView(Resolution.HOUR, shape.dimensions()));
        shape.minuteViews().forEach(dimensions -> views.add(new StoredView(Resolution.MINUTE, dimensions)));
        return views;
    }

    StoredView rolledUp() {
        return new StoredView(Resolution.DAY, dimensions);
    }

    List<String> names() {
        return dimensions.stream().map(Dimension::name).toList();
    }

    String label() {
        return String.join(",", names());
    }

    SliceKey key(String analyzer, String domain, long startMillis) {
        return new SliceKey(analyzer, domain, resolution, label(), startMillis);
    }
}
