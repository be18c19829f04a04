package io.catamount.analyzers.internal.changes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.Doc;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The figures of a finding's subject, or of all requests, in one range. With no calls there is only the count. */
public record ComparedFigures(
        long count,
        @JsonUnwrapped @Nullable ComparedCalls calls,
        @JsonUnwrapped @Nullable ComparedError error,
        @Doc("The mean that a summary of latency quotes.") Optional<Double> cappedMeanMs) {

    /** For any subject but an error. */
    public record ComparedCalls(
            long failures,
            double perSecond,
            @Nullable Double meanMs,
            @Nullable Double p50Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms) {}

    /** The latest occurrence of an error. */
    public record ComparedError(
            @Nullable String message, @Nullable String frame) {}
}
