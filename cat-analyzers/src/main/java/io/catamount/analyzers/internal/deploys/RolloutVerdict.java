package io.catamount.analyzers.internal.deploys;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a new version, or any other change, compares with what was there before. */
public record RolloutVerdict(
        Outcome verdict,
        String summary,

        @Doc("Whether both ran in the same minutes. Otherwise the earlier one is taken from just before the change.")
        boolean sideBySide,

        @Doc("Whether it had calls in the last minute that could be judged.")
        boolean running,

        @JsonUnwrapped Side later,
        @JsonProperty("earlier") Side earlier,
        @Doc("Why it is bad.") List<Regression> regressions) {
    /** The answer in a word. */
    @Doc(name = "RolloutOutcome")
    public enum Outcome {
        GOOD,
        BAD,
        /** It is too early to tell. */
        PENDING,
        /** It had too few calls, or nothing ran before it. */
        TOO_LITTLE_DATA
    }

    /** One of the two versions, and the minutes that were judged. */
    @Doc(name = "JudgedVersion")
    public record Side(
            String version,
            @JsonUnwrapped CoveredRange range,
            @Doc("Of all its transactions.") long calls) {}

    /** One thing in which the new version is worse. */
    public record Regression(
            @Doc(schema = "enum: [latency, failures, newException]")
            String kind,

            @Doc("type and name, and for an exception its fingerprint.")
            Map<String, String> subject,

            String summary,

            @Doc("Milliseconds, the share that fails, or how often it was logged.")
            double before,

            double after,
            @Nullable String traceId) {}
}
