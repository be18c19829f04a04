package io.catamount.analyzers.internal.diagnosis;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.common.internal.input.Doc;
import java.util.List;

/** What got worse in an environment between two ranges, and why. */
@Doc(name = "RankedCauses")
public record Diagnosis(
        Verdict verdict,

        @Doc("One sentence: the first cause's, or why there is none.")
        String summary,

        @JsonUnwrapped Side later,
        @JsonProperty("earlier") Side earlier,

        @Doc("The most harmful first. Empty if nothing is worse.")
        List<Cause> causes) {
    /** The answer in a word. */
    @Doc(name = "DiagnosisVerdict")
    public enum Verdict {
        WORSE,
        NOTHING_WORSE,
        /** Nothing was found, but there were too few traces for that to mean much. */
        TOO_LITTLE_DATA
    }

    /** One of the two ranges. */
    @Doc(name = "DiagnosedRange")
    public record Side(
            @JsonUnwrapped CoveredRange range,

            @Doc("To all services, as the reports count them.")
            long requests,

            @Doc("Those whose traces were compared.") long requestsRead) {}
}
