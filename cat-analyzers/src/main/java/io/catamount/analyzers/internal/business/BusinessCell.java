package io.catamount.analyzers.internal.business;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values of one metric. What a client added up before sending has no extremes, and then neither has the cell. */
final class BusinessCell implements Cell<BusinessCell> {
    /** Up to p999Ms. */
    private static final List<Map.Entry<String, Integer>> PERCENTILES_PER_MILLION =
            TimedCalls.PERCENTILES_PER_MILLION.subList(0, 5);

    private final GaugeReadings values = new GaugeReadings();
    private final Histogram micros = new Histogram();
    private final TraceLink recent = new TraceLink();
    private int kinds;
    private long added;

    /** CAT's counters can count down. Decrements are summed apart, so that saturation does not depend on the order of merges. */
    private long subtracted;

    private long unreadable;

    void record(MetricRecord metric, TreeView tree, int span) {
        kinds |= metric.kind == null ? 0 : metric.kind.bit();
        added = ReportMath.add(added, Math.max(0, metric.count));
        subtracted = ReportMath.add(subtracted, Math.max(0, -metric.count));
        values.addToSum(metric.sum);
        recent.offer(tree.timeOf(span), tree);
        if (metric.count == 0) {
            return;
        }
        double single = metric.count == 1 && metric.kind != MetricKind.COUNTER ? metric.sum : Double.NaN;
        values.offerLast(single, tree.timeOf(span), tree.receivedMillis());
        Aggregate durations = metric.durations;
        if (durations != null) {
            values.widen(ReportMath.millis((double) durations.getMinMicros()), ReportMath.millis((double)
                    durations.getMaxMicros()));
            micros.merge(ReportMath.durationsOf(durations));
        } else {
            values.widen(single, single);
            if (metric.kind == MetricKind.TIMER && single >= 0) {
                micros.record(Math.round(single * 1_000));
            }
        }
    }

    void recordUnreadable(TreeView tree, int span) {
        unreadable++;
        recent.offer(tree.timeOf(span), tree);
    }

    @Override
    public void merge(BusinessCell other) {
        kinds |= other.kinds;
        added = ReportMath.add(added, other.added);
        subtracted = ReportMath.add(subtracted, other.subtracted);
        unreadable += other.unreadable;
        values.merge(other.values);
        micros.merge(other.micros);
        recent.merge(other.recent);
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(kinds);
        sink.writeVarint(added);
        sink.writeVarint(subtracted);
        sink.writeVarint(unreadable);
        values.writeTo(sink);
        micros.writeTo(sink);
        recent.writeTo(sink);
    }

    static BusinessCell readFrom(ByteSource source) {
        BusinessCell cell = new BusinessCell();
        cell.kinds = source.readBelow(1 << MetricKind.values().length);
        cell.added = source.readVarint();
        cell.subtracted = source.readVarint();
        cell.unreadable = source.readVarint();
        cell.values.readFrom(source);
        cell.micros.merge(Histogram.readFrom(source));
        cell.recent.readFrom(source);
        return cell;
    }

    @Override
    public long calls() {
        return ReportMath.add(ReportMath.add(added, subtracted), unreadable);
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        long count = added - subtracted;
        Double min = values.min();
        Double max = values.max();
        row.put("kind", MetricKind.describe(kinds));
        row.put("count", count);
        row.put("sum", values.sum());
        row.put("mean", (kinds & MetricKind.COUNTER.bit()) == 0 ? values.mean(count) : null);
        row.put("min", min);
        row.put("max", max);
        row.put("last", values.last());
        boolean allTimed = count > 0 && micros.count() == count;
        for (Map.Entry<String, Integer> percentile : PERCENTILES_PER_MILLION) {
            Double millis = null;
            if (allTimed && min != null && max != null) {
                millis = Math.max(
                        min, Math.min(max, ReportMath.millis((double) micros.percentile(percentile.getValue()))));
            }
            row.put(percentile.getKey(), millis);
        }
        row.put("unreadable", unreadable);
        row.put("recentTraceId", recent.id());
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        recent.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        if (unreadable == 0) {
            return List.of();
        }
        return List.of(new Caveat(
                Caveat.Reason.SET_ASIDE,
                "Metric records of an unknown kind, or with no usable number, are left out (" + unreadable
                        + "). Each row counts its own as unreadable."));
    }
}
