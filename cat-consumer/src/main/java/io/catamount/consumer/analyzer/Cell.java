package io.catamount.consumer.analyzer;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The figures that a report keeps for one key. Only one thread uses a cell at a time.
 *
 * <p>Merging must give the same result in any order and grouping, since cells are merged across tasks, checkpoints,
 * hosts and hours. So keep sums and histograms, and derive means and percentiles only in {@link #describe}.
 */
public interface Cell<C extends Cell<C>> {
    /** Adds the other's figures to these. The other may be used again afterwards. */
    void merge(C other);

    void writeTo(ByteSink sink);

    /** How busy the key is. Rows are sorted by this, and the busiest keep their rows when a cap is reached. */
    long calls();

    /** Failing keys keep their rows too. */
    default long failures() {
        return 0;
    }

    /** Adds the fields of a row: strings, numbers, nulls, lists and maps. The cell covers this many seconds. */
    void describe(Map<String, @Nullable Object> row, double seconds);

    /** Adds the fields that are too bulky to send unasked. */
    default void describeInDetail(Map<String, @Nullable Object> row) {}

    /** Names the traces that the row links to, so that they are stored longer. */
    default void linkedTraces(Consumer<String> ids) {}

    /** Says what is inexact about these figures. */
    default List<Caveat> caveats() {
        return List.of();
    }
}
