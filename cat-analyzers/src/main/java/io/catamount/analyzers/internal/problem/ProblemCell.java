package io.catamount.analyzers.internal.problem;

import io.catamount.analyzers.internal.cells.Estimates;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TextSample;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How often one problem occurred, when first and last, and its latest message. */
final class ProblemCell implements Cell<ProblemCell> {
    private final Histogram durations = new Histogram();
    private final TraceLink recent = new TraceLink();
    private final TraceLink slowest = new TraceLink();
    private final TextSample message = new TextSample();
    private final TextSample frame = new TextSample();
    private long count;
    private boolean estimated;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis;

    /** Negative while no call has had a duration. */
    private long maxMicros = -1;

    private long coarseCalls;

    static ProblemCell of(ImportedCalls problems) {
        ProblemCell cell = new ProblemCell();
        cell.count = problems.count();
        cell.firstMillis = problems.firstMillis();
        cell.lastMillis = problems.lastMillis();
        problems.steps().forEach((micros, calls) -> {
            cell.durations.record(micros, calls);
            cell.maxMicros = Math.max(cell.maxMicros, micros);
        });
        return cell;
    }

    void record(TreeView tree, int span, String text, String firstFrame) {
        long time = tree.timeOf(span);
        estimated |= tree.calls().weight() != 1;
        recordMany(time, tree.calls().weight());
        recent.offer(time, tree);
        message.offer(time, text);
        frame.offer(time, firstFrame);
    }

    void recordTimed(TreeView tree, int span) {
        long micros = tree.calls().durationMicros(span);
        record(tree, span, "", "");
        durations.record(micros, tree.calls().weight());
        maxMicros = Math.max(maxMicros, micros);
        slowest.offer(micros, tree);
    }

    void noteMessage(long millis, String text) {
        message.offer(millis, text);
    }

    void recordMany(long millis, long times) {
        count = ReportMath.add(count, times);
        firstMillis = Math.min(firstMillis, millis);
        lastMillis = Math.max(lastMillis, millis);
    }

    void recordSlow(long millis, Histogram slow, Aggregate among) {
        recordMany(millis, slow.count());
        durations.merge(slow);
        maxMicros = Math.max(maxMicros, among.getMaxMicros());
        coarseCalls = ReportMath.add(coarseCalls, among.getCoarse() ? slow.count() : 0);
    }

    @Override
    public void merge(ProblemCell other) {
        estimated |= other.estimated;
        count = ReportMath.add(count, other.count);
        firstMillis = Math.min(firstMillis, other.firstMillis);
        lastMillis = Math.max(lastMillis, other.lastMillis);
        maxMicros = Math.max(maxMicros, other.maxMicros);
        coarseCalls = ReportMath.add(coarseCalls, other.coarseCalls);
        durations.merge(other.durations);
        recent.merge(other.recent);
        slowest.merge(other.slowest);
        message.merge(other.message);
        frame.merge(other.frame);
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(count);
        sink.writeVarint(firstMillis);
        sink.writeVarint(lastMillis);
        sink.writeSigned(maxMicros);
        sink.writeVarint(coarseCalls);
        durations.writeTo(sink);
        recent.writeTo(sink);
        slowest.writeTo(sink);
        message.writeTo(sink);
        frame.writeTo(sink);
        Estimates.writeLast(estimated, sink);
    }

    static ProblemCell readFrom(ByteSource source) {
        ProblemCell cell = new ProblemCell();
        cell.count = source.readVarint();
        cell.firstMillis = source.readVarint();
        cell.lastMillis = source.readVarint();
        cell.maxMicros = source.readSigned();
        cell.coarseCalls = source.readVarint();
        cell.durations.merge(Histogram.readFrom(source));
        cell.recent.readFrom(source);
        cell.slowest.readFrom(source);
        cell.message.readFrom(source);
        cell.frame.readFrom(source);
        cell.estimated = Estimates.readLast(source);
        return cell;
    }

    @Override
    public long calls() {
        return count;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("count", count);
        row.put("firstSeen", count == 0 ? null : firstMillis);
        row.put("lastSeen", count == 0 ? null : lastMillis);
        row.put("maxMs", maxMicros < 0 ? null : ReportMath.millis((double) maxMicros));
        row.put("message", message.text());
        row.put("frame", frame.text());
        row.put("recentTraceId", recent.id());
        row.put("slowestTraceId", slowest.id());
        Estimates.describe(estimated, row);
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        row.put("distribution", ReportMath.distribution(durations, 0, maxMicros));
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        recent.addTo(ids);
        slowest.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        return coarseCalls == 0
                ? Estimates.caveats(estimated)
                : Stream.concat(
                                Estimates.caveats(estimated).stream(),
                                Stream.of(
                                        new Caveat(
                                                Caveat.Reason.COARSE_DURATIONS,
                                                coarseCalls
                                                        + " slow calls came from a sampling CAT client, which rounds durations down. Calls just over a threshold may be left out.")))
                        .toList();
    }
}
