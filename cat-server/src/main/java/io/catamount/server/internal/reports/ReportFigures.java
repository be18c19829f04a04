package io.catamount.server.internal.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The fields of each built-in report's rows, totals and points, for the OpenAPI document. Cells write these fields into maps,
 * so the records are never instantiated, and {@code ReportFiguresTest} holds them to what the cells write.
 */
final class ReportFigures {
    static final String TRACE = "An id for /api/v1/traces/{id}.";
    static final String TIMED = "Durations are milliseconds, and null when there are no calls to measure.";
    static final String READINGS = "A figure is null where it is not known or has no meaning.";

    static final String ESTIMATED = "Some of its calls were sampled, and are scaled up.";

    private ReportFigures() {}

    /** {@code Object} for a plug-in's report, whose figures are not known. */
    static Class<?> of(String report) {
        return switch (report) {
            case "transaction" -> TransactionFigures.class;
            case "dependency" -> DependencyFigures.class;
            case "instance" -> InstanceFigures.class;
            case "event" -> CountedFigures.class;
            case "storage" -> StorageFigures.class;
            case "top" -> TopFigures.class;
            case "cross" -> CrossFigures.class;
            case "problem" -> ProblemFigures.class;
            case "matrix" -> MatrixFigures.class;
            case "state" -> StateFigures.class;
            case "heartbeat" -> HeartbeatFigures.class;
            case "business" -> BusinessFigures.class;
            default -> Object.class;
        };
    }

    @Doc(name = "Calls")
    record CountedFigures(
            long count,
            long failures,

            @Doc("Over the part of the range that has passed.")
            double perSecond,

            @Doc(TRACE) @Nullable String recentTraceId,
            @Doc(TRACE) @Nullable String failedTraceId,
            @Doc(ESTIMATED) Optional<Boolean> estimated) {}

    @Doc("Nearest-rank, within 0.8%.")
    record Percentiles(
            @Nullable Double p50Ms,
            @Nullable Double p90Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms,
            @Nullable Double p999Ms) {}

    @Doc("Only with detail=true.")
    record DetailFigures(
            @Doc(
                    value = "Pairs of milliseconds and a count, the quickest first.",
                    schema = "items: {minItems: 2, maxItems: 2}")
            Optional<List<List<Number>>> distribution) {}

    @Doc(value = TIMED, name = "TimedCalls")
    record TimedFigures(
            @JsonUnwrapped CountedFigures calls,
            @JsonUnwrapped Percentiles percentiles,
            @JsonUnwrapped DetailFigures detail,

            @Doc("Calls that flow control refused. They are in no other figure.")
            long blocked,

            double sumMs,
            @Nullable Double minMs,
            @Nullable Double maxMs,
            @Nullable Double meanMs,
            @Nullable Double stdDevMs,
            @Nullable Double p9999Ms,
            @Doc(TRACE) @Nullable String slowestTraceId,

            @Doc("Calls whose durations a sampling CAT client sent in wide buckets.")
            Optional<Long> coarseCalls,

            @Doc("Calls that a cut tree may have repeated.") Optional<Long> possibleRepeats) {}

    record TransactionFigures(
            @JsonUnwrapped TimedFigures calls,

            @Doc("The mean time that no child transaction covers, of the selfCount calls for which that is known.")
            @Nullable
            Double meanSelfMs,

            long selfCount) {}

    record DependencyFigures(@JsonUnwrapped TimedFigures calls, Optional<QueueWait> queueWait) {}

    @Doc("From the end of each message's send to the start of its handling, by the two hosts' clocks.")
    record QueueWait(
            long count,
            double meanMs,
            double p50Ms,
            double p95Ms,
            double p99Ms,
            double maxMs,
            @Doc(ESTIMATED) Optional<Boolean> estimated) {}

    @Doc("Times are those of receipt, in epoch milliseconds.")
    record InstanceFigures(
            long trees,
            @Nullable Long firstSeen,
            @Nullable Long lastSeen,
            @Nullable Long lastHeartbeat,
            boolean stopped,
            @Doc("Only with detail=true.") Optional<Map<String, String>> resource) {}

    @Doc("In the metric's unit. The true value lies between the bounds, and an open one is null.")
    record BoundedPercentile(
            @Nullable Double value,
            @Nullable Double atLeast,
            @Nullable Double atMost) {}

    record StorageFigures(
            @JsonUnwrapped TimedFigures calls,
            @Doc("By their callers' thresholds.") long slow) {}

    @Doc("The figures of timed calls are those of the requests.")
    record TopFigures(
            @JsonUnwrapped TimedFigures requests,
            @Doc("Logged exceptions.") long errors,
            long slow,
            @Doc(TRACE) @Nullable String errorTraceId) {}

    record CrossFigures(
            @Doc("As the caller measured them.") @Nullable TimedFigures client,
            @Doc("As the callee measured them.") @Nullable TimedFigures server,

            @Doc("The client's mean less the server's.") @Nullable
            Double gapMs) {}

    @Doc("Times are epoch milliseconds. A point of a series has no firstInRange, maybeEarlier or historyFrom.")
    record ProblemFigures(
            @JsonUnwrapped DetailFigures detail,
            long count,

            @Doc("In all kept reports. In a point of a series, within its step.") @Nullable
            Long firstSeen,

            Optional<@Nullable Long> firstInRange,

            @Doc("The kept reports cannot rule out that it came before firstSeen.")
            Optional<Boolean> maybeEarlier,

            @Doc("When the domain's kept reports begin.") Optional<@Nullable Long> historyFrom,
            @Nullable Long lastSeen,
            @Nullable Double maxMs,

            @Doc("The latest exception's message or failure's status.") @Nullable
            String message,

            @Doc("The first frame of the latest stack.") @Nullable
            String frame,

            @Doc(TRACE) @Nullable String recentTraceId,
            @Doc(TRACE) @Nullable String slowestTraceId,
            @Doc(ESTIMATED) Optional<Boolean> estimated) {}

    @Doc(TIMED)
    record MatrixFigures(
            long count,
            long failures,
            long blocked,
            @Nullable Double meanMs,
            Cost sql,
            Cost cache,
            Cost call,

            @Doc("The statement that one request ran most often, if more than once.") @Nullable
            RepeatedSql repeatedSql,

            @Doc(TRACE) @Nullable String costliestTraceId,

            @Doc("Requests that came without their calls and are in no other figure.")
            Optional<Long> batchedRequests,

            @Doc(ESTIMATED) Optional<Boolean> estimated) {}

    @Doc("The calls of one kind that the requests made.")
    record Cost(
            long count,
            double sumMs,
            @Nullable Double perRequest,
            @Nullable Double msPerRequest,

            @Doc("The fewest calls in one request.") @Nullable
            Long min,

            @Doc("The most calls in one request.") @Nullable Long max) {}

    record RepeatedSql(
            String name, int times, @Doc(TRACE) @Nullable String traceId) {}

    record StateFigures(
            @Nullable String hostName,
            long trees,
            long spans,
            double perSecond,
            long refused,
            Map<RefusalReason, Long> refusedByReason,
            long networkTimeError,
            @Doc("Calls dropped by the host's client.") long droppedCalls,
            @Doc("Trees that said they were of a sample.") long sampledTrees,

            @Doc("From a tree's end to its receipt.") @Nullable
            Long meanDelayMs,

            @Nullable Long maxDelayMs,

            @Doc(schema = "enum: [farOff, ahead, behind, someLate, inStep]") @Nullable
            String timing,

            @Doc(Doc.TIME) @Nullable Long lastSeen) {}

    @Doc(READINGS)
    record GaugeFigures(
            @Nullable Double last,
            @Nullable Double min,
            @Nullable Double max,
            @Nullable Double mean,
            long unreadable,
            @Doc(TRACE) @Nullable String recentTraceId) {}

    record HeartbeatFigures(
            @JsonUnwrapped GaugeFigures values,
            long count,
            @Nullable String text,
            @Doc(Doc.TIME) @Nullable Long lastSeen) {}

    @Doc(READINGS)
    record BusinessFigures(
            @JsonUnwrapped GaugeFigures values,
            @JsonUnwrapped Percentiles durations,

            @Doc(schema = "enum: [counter, gauge, updown, timer, sum, mixed]") @Nullable
            String kind,

            @Doc("Negative if a counter has counted down. Null for mixed kinds, and for a counter of fractions.")
            @Nullable
            Long count,

            @Nullable Double sum,

            @Doc("From a histogram's buckets, under p50, p90, p95, p99 and p999.")
            Optional<Map<String, BoundedPercentile>> percentiles,

            @Doc("Only with detail=true. Each is a lower bound, an upper bound and a count.")
            Optional<List<List<@Nullable Number>>> buckets) {}
}
