package io.catamount.consumer.trace;

import io.catamount.common.message.Origin;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a search's hits, newest first.
 *
 * @param next where to go on; null when there are no more
 * @param stoppedEarly whether it has done all the work that one page may, and so may be short or empty
 */
public record SearchPage(List<Hit> hits, @Nullable SearchPosition next, boolean stoppedEarly, List<Caveat> caveats) {

    /**
     * A tree that matched.
     *
     * @param id its message id, or its W3C trace id if it has only that
     * @param failed whether any of its spans failed
     */
    public record Hit(SearchPosition position, String id, Origin origin, boolean failed, Glimpse root, Glimpse match) {}

    /** A span, with its number in its tree. Long texts are shortened. */
    public record Glimpse(
            int number,
            String type,
            String name,
            long startMillis,
            long durationMicros,
            String status,
            boolean failed) {}
}
