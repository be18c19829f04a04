package io.catamount.analyzers.internal.event;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.Estimates;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How often one event happened and failed, with a trace of each. */
final class EventCell implements Cell<EventCell> {
    private final TraceLink recent = new TraceLink();
    private final TraceLink failed = new TraceLink();
    private long count;
    private boolean estimated;
    private long failures;

    static EventCell of(ImportedCalls events) {
        EventCell cell = new EventCell();
        cell.count = events.count();
        cell.failures = events.failures();
        return cell;
    }

    void record(CallRecord event) {
        Aggregate events = event.aggregate;
        if (events != null) {
            count = ReportMath.add(count, events.getCount());
            failures = ReportMath.add(failures, events.getFailures());
            return;
        }
        estimated |= event.weight != 1;
        count = ReportMath.add(count, event.weight);
        recent.offer(event.millis, event);
        if (event.failed) {
            failures = ReportMath.add(failures, event.weight);
            failed.offer(event.millis, event);
        }
    }

    @Override
    public void merge(EventCell other) {
        estimated |= other.estimated;
        count = ReportMath.add(count, other.count);
        failures = ReportMath.add(failures, other.failures);
        recent.merge(other.recent);
        failed.merge(other.failed);
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(count);
        sink.writeVarint(failures);
        recent.writeTo(sink);
        failed.writeTo(sink);
        Estimates.writeLast(estimated, sink);
    }

    static EventCell readFrom(ByteSource source) {
        EventCell cell = new EventCell();
        cell.count = source.readVarint();
        cell.failures = source.readVarint();
        cell.recent.readFrom(source);
        cell.failed.readFrom(source);
        cell.estimated = Estimates.readLast(source);
        return cell;
    }

    @Override
    public long calls() {
        return count;
    }

    @Override
    public long failures() {
        return failures;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("count", count);
        row.put("failures", failures);
        row.put("perSecond", ReportMath.ratio(count, seconds));
        row.put("recentTraceId", recent.id());
        row.put("failedTraceId", failed.id());
        Estimates.describe(estimated, row);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        recent.addTo(ids);
        failed.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return Estimates.caveats(estimated);
    }
}
