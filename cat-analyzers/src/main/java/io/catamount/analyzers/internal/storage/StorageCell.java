package io.catamount.analyzers.internal.storage;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls to a database or cache, and how many of them their callers found slow. */
final class StorageCell implements Cell<StorageCell> {
    private final TimedCalls calls;
    private long slow;

    StorageCell() {
        this(new TimedCalls(), 0);
    }

    private StorageCell(TimedCalls calls, long slow) {
        this.calls = calls;
        this.slow = slow;
    }

    void add(TimedTotals totals) {
        calls.merge(totals.calls);
        slow = ReportMath.add(slow, totals.slowCalls);
    }

    @Override
    public void merge(StorageCell other) {
        calls.merge(other.calls);
        slow = ReportMath.add(slow, other.slow);
    }

    @Override
    public void writeTo(ByteSink sink) {
        calls.writeTo(sink);
        sink.writeVarint(slow);
    }

    static StorageCell readFrom(ByteSource source) {
        return new StorageCell(TimedCalls.readFrom(source), source.readVarint());
    }

    @Override
    public long calls() {
        return calls.calls();
    }

    @Override
    public long failures() {
        return calls.failures();
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        calls.describe(row, seconds);
        row.put("slow", slow);
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        calls.describeInDetail(row);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        calls.linkedTraces(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return calls.caveats();
    }
}
