package io.catamount.analyzers.internal.changes;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.common.internal.input.Doc;
import java.util.List;

/** How a domain differs between two ranges. */
public record Explanation(
        @JsonIgnore String domain,
        Verdict verdict,

        @Doc("One sentence: the first finding's, or why there is none.")
        String summary,

        @JsonUnwrapped Side after,
        @JsonProperty("earlier") Side before,

        @Doc("Causes first, the most harmful at the top, and then their symptoms.")
        List<Finding> findings) {

    /** The answer in a word. */
    @Doc(name = "ChangesVerdict")
    public enum Verdict {
        CHANGED,
        UNCHANGED,
        /** Nothing was found, but there were too few requests for that to mean much. */
        TOO_LITTLE_DATA
    }

    /** One of the two ranges, with the figures of all its requests. */
    @Doc(name = "ComparedRange")
    public record Side(@JsonUnwrapped CoveredRange range, ComparedFigures requests) {}
}
