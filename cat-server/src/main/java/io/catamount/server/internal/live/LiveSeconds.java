package io.catamount.server.internal.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.node.MetricNode;
import io.catamount.common.internal.input.Doc;
import java.util.List;

/** A {@link LiveAnswer} as the API gives it. That record has other fields, as the servers of a cluster add theirs up. */
@Doc(name = "Live")
record LiveSeconds(
        @JsonUnwrapped ServiceScope scope,
        @Doc(Doc.TIME) long from,
        @Doc(Doc.TIME) long to,

        @Doc("Later seconds still lack calls that are on their way. " + Doc.TIME)
        long settledTo,

        Completeness completeness,

        @Doc("Calls that came during these seconds and were too old to be shown.")
        long lateCalls,

        @Doc("Rows past the limit.") int omittedRows,
        List<LiveRow> rows) {

    record LiveRow(
            String type,
            String name,
            long count,
            long failures,
            long blocked,
            double sumMs,
            LiveSeries series,

            @Doc("It stands for calls that had no room for a row of their own.") @JsonInclude(Include.NON_DEFAULT)
            boolean overflow,

            @Doc("Some calls were added up by their client and are under the second of receipt.")
            @JsonInclude(Include.NON_DEFAULT)
            boolean aggregated,

            @JsonInclude(Include.NON_EMPTY) List<LiveRow> children) {}

    @Doc("A value for each second, the oldest first.")
    @SuppressWarnings(
            "ArrayRecordComponent") // An answer has up to 300,000 values, and a stream makes one every second.
    record LiveSeries(long[] count, long[] failures, long[] blocked, double[] sumMs, double[] concurrency) {}

    static LiveSeconds of(ServiceScope scope, LiveAnswer answer) {
        return new LiveSeconds(
                scope,
                answer.fromMillis(),
                answer.toMillis(),
                answer.settledToMillis(),
                AnswerCaveats.ofLiveView(answer),
                answer.lateCalls(),
                answer.omittedRows(),
                answer.rows().stream().map(LiveSeconds::row).toList());
    }

    private static LiveRow row(LiveAnswer.Row row) {
        List<MetricNode> seconds = row.seconds();
        MetricNode total = row.total();
        LiveSeries series = new LiveSeries(
                seconds.stream().mapToLong(MetricNode::success).toArray(),
                seconds.stream().mapToLong(MetricNode::exception).toArray(),
                seconds.stream().mapToLong(MetricNode::block).toArray(),
                seconds.stream().mapToDouble(LiveSeconds::sumMillis).toArray(),
                seconds.stream().mapToDouble(MetricNode::concurrency).toArray());
        return new LiveRow(
                row.resource().type(),
                row.resource().name(),
                total.success(),
                total.exception(),
                total.block(),
                sumMillis(total),
                series,
                row.overflow(),
                row.aggregated(),
                row.children().stream().map(LiveSeconds::row).toList());
    }

    private static double sumMillis(MetricNode counts) {
        return (double) counts.rtMicros() / 1_000;
    }
}
