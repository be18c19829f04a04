package io.catamount.analyzers.internal.top;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The requests of one domain or host, with its slow requests and logged exceptions. */
final class TopCell implements Cell<TopCell> {
    private final TimedCalls requests;
    private final TraceLink latestError = new TraceLink();
    private long slow;
    private long errors;

    TopCell() {
        this(new TimedCalls());
    }

    private TopCell(TimedCalls requests) {
        this.requests = requests;
    }

    void addRequests(TimedTotals totals) {
        requests.merge(totals.calls);
        slow = ReportMath.add(slow, totals.slowCalls);
    }

    void recordError(CallRecord error) {
        Aggregate aggregate = error.aggregate;
        errors = ReportMath.add(errors, aggregate == null ? error.weight : aggregate.getCount());
        if (aggregate == null) {
            latestError.offer(error.millis, error);
        }
    }

    @Override
    public void merge(TopCell other) {
        requests.merge(other.requests);
        latestError.merge(other.latestError);
        slow = ReportMath.add(slow, other.slow);
        errors = ReportMath.add(errors, other.errors);
    }

    @Override
    public void writeTo(ByteSink sink) {
        requests.writeTo(sink);
        latestError.writeTo(sink);
        sink.writeVarint(slow);
        sink.writeVarint(errors);
    }

    static TopCell readFrom(ByteSource source) {
        TopCell cell = new TopCell(TimedCalls.readFrom(source));
        cell.latestError.readFrom(source);
        cell.slow = source.readVarint();
        cell.errors = source.readVarint();
        return cell;
    }

    /** The worst come first, and keep their rows, rather than the busiest. */
    @Override
    public long calls() {
        return ReportMath.add(ReportMath.add(errors, requests.failures()), slow);
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("errors", errors);
        row.put("slow", slow);
        requests.describe(row, seconds);
        row.put("errorTraceId", latestError.id());
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        requests.describeInDetail(row);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        requests.linkedTraces(ids);
        latestError.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return requests.caveats();
    }
}
