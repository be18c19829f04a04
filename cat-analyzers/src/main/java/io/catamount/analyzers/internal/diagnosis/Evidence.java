package io.catamount.analyzers.internal.diagnosis;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that got worse. */
public record Evidence(
        Kind kind,
        @JsonIgnore ServiceKey key,

        @Doc("Where it shows, as this environment's answers call the service.")
        String service,

        @Doc(
                "type and name, kind and callee, host, version, or none for all of the service's own code. A change in calls has callType and callName"
                        + " too, and perhaps afterCallTo; a failure its commonest status, and an exception its fingerprint, message and frame.")
        Map<String, String> subject,

        String summary,

        @Doc(
                "Milliseconds of self time; the share of requests that fail, log it or make the call; calls in a row; or requests a second.")
        double before,

        double after,

        @Doc(value = "Of all the harm that was found.", schema = "minimum: 0, maximum: 1")
        double share,

        @Doc("Whether it follows from other evidence of this cause.")
        boolean symptom,

        @Doc("A request that shows it.") @Nullable String traceId) {
    /** What got worse. */
    @Doc(name = "EvidenceKind")
    public enum Kind {
        SLOWER,
        /** A call takes longer, beyond the time that the callee's own spans show. */
        SLOWER_ON_THE_WAY,
        QUEUE_WAIT,
        /** They begin here. An answer of 4xx counts as one. */
        FAILURES,
        EXCEPTIONS,
        CALLS_STOPPED,
        CALLS_BEGAN,
        CALLS_MULTIPLIED,
        TRAFFIC_STOPPED;

        public boolean isAboutTime() {
            return this == SLOWER
                    || this == SLOWER_ON_THE_WAY
                    || this == QUEUE_WAIT
                    || this == CALLS_BEGAN
                    || this == CALLS_MULTIPLIED;
        }
    }
}
