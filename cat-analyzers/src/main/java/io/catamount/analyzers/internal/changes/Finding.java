package io.catamount.analyzers.internal.changes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.common.internal.input.Doc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that differs between two ranges. It has {@code firstSeen} only if it is an error that the earlier range lacks. */
public record Finding(
        Kind kind,
        Measure measure,
        boolean worse,

        @Doc("What it is about, under the names of the reports' dimensions.")
        Map<String, String> subject,

        String summary,

        @Doc(value = "How much of the domain's change it accounts for.", schema = "minimum: 0, maximum: 1")
        double share,

        @Doc("An example from the later range, for /api/v1/traces/{id}.") @Nullable
        String traceId,

        @Doc("For a symptom, the index of its cause among the findings.") @Nullable
        Integer explainedBy,

        ComparedFigures before,
        ComparedFigures after,
        @JsonUnwrapped ProblemHistory.@Nullable FirstSeen firstSeen) {

    /** What a finding is about. */
    @Doc(name = "FindingKind")
    public enum Kind {
        NAME,
        /** All the calls of one type alike. */
        TYPE,
        /** One of the domain's own hosts, which differs from the others. */
        HOST,
        /** A service, database, cache or queue that the domain calls. */
        DOWNSTREAM,
        DOWNSTREAM_HOST,
        /** A logged exception. */
        ERROR,

        /** A name is called more or less often for each request. */
        CALLS_PER_REQUEST,
        /** Its requests have stopped. */
        TRAFFIC
    }
}
