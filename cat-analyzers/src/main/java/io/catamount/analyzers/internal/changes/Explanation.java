package io.catamount.analyzers.internal.changes;

import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a domain differs between two ranges.
 *
 * @param summary one sentence: the first finding's, or why there is none
 * @param findings the likeliest cause first, and every cause before any symptom
 */
public record Explanation(Verdict verdict, String summary, Side before, Side after, List<Finding> findings) {
    /** The answer in a word. */
    public enum Verdict {
        CHANGED,
        UNCHANGED,
        /** Nothing was found, but there were too few requests for that to mean much. */
        TOO_LITTLE_DATA
    }

    /** One range, with the figures of all its requests and the caveats of the reports that were read. */
    public record Side(long fromMillis, long toMillis, Map<String, @Nullable Object> requests, List<Caveat> caveats) {}
}
