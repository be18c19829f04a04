package io.catamount.analyzers.internal.business;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.analyzers.internal.cells.TraceLink;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.BucketCounts;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.report.Caveat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values of one metric. What a client added up before sending has no extremes, and then neither has the cell. */
final class BusinessCell implements Cell<BusinessCell> {
    /** Up to p999Ms. */
    private static final List<Map.Entry<String, Integer>> PERCENTILES_PER_MILLION =
            TimedCalls.PERCENTILES_PER_MILLION.subList(0, 5);

    // The flags of the parts that may follow a stored cell.
    private static final int NO_SUM = 1;
    private static final int HAS_BUCKETS = 2;
    private static final int HAS_UP_DOWN = 4;

    private final GaugeReadings values = new GaugeReadings();
    private final Histogram micros = new Histogram();
    private final TraceLink recent = new TraceLink();
    private int kinds;
    private long added;

    /** CAT's counters can count down. Decrements are summed apart, so that saturation does not depend on the order of merges. */
    private long subtracted;

    private long unreadable;

    /** Whether some source gave no sum. */
    private boolean noSum;

    private @Nullable BucketCounts buckets;
    private @Nullable UpDownTotals upDown;

    void record(MetricRecord metric, TreeView tree, int span) {
        kinds |= metric.kind == null ? 0 : metric.kind.bit();
        added = ReportMath.add(added, Math.max(0, metric.count));
        subtracted = ReportMath.add(subtracted, Math.max(0, -metric.count));
        double sum = metric.sum;
        if (metric.kind == MetricKind.UPDOWN) {
            sum = metric.value.getLevel();
            upDown().record(tree.timeOf(span), metric.value.getSeries(), sum, metric.sum);
        }
        if (metric.buckets != null) {
            buckets().merge(metric.buckets);
        }
        noSum |= metric.value.getNoSum();
        values.addToSum(sum);
        recent.offer(tree.timeOf(span), tree);
        if (metric.count == 0) {
            return;
        }
        double single =
                metric.count == 1 && metric.kind != MetricKind.COUNTER && !metric.value.getNoSum() ? sum : Double.NaN;
        values.offerLast(single, tree.timeOf(span), tree.receivedMillis());
        Aggregate durations = metric.durations;
        if (durations != null) {
            values.widen(ReportMath.millis((double) durations.getMinMicros()), ReportMath.millis((double)
                    durations.getMaxMicros()));
            micros.merge(ReportMath.durationsOf(durations));
        } else {
            values.widen(
                    metric.value.hasMin() ? metric.value.getMin() : single,
                    metric.value.hasMax() ? metric.value.getMax() : single);
            if (metric.kind == MetricKind.TIMER && single >= 0 && metric.buckets == null) {
                micros.record(Math.round(single * 1_000));
            }
        }
    }

    private BucketCounts buckets() {
        buckets = buckets == null ? new BucketCounts() : buckets;
        return buckets;
    }

    private UpDownTotals upDown() {
        upDown = upDown == null ? new UpDownTotals() : upDown;
        return upDown;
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
        noSum |= other.noSum;
        if (other.buckets != null) {
            buckets().merge(other.buckets);
        }
        if (other.upDown != null) {
            upDown().merge(other.upDown);
        }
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
        int more = (noSum ? NO_SUM : 0) | (buckets != null ? HAS_BUCKETS : 0) | (upDown != null ? HAS_UP_DOWN : 0);
        if (more != 0) {
            sink.writeByte(more);
        }
        if (buckets != null) {
            buckets.writeTo(sink);
        }
        if (upDown != null) {
            upDown.writeTo(sink);
        }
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
        int more = source.remaining() == 0 ? 0 : source.readByte();
        cell.noSum = (more & NO_SUM) != 0;
        cell.buckets = (more & HAS_BUCKETS) == 0 ? null : BucketCounts.readFrom(source);
        cell.upDown = (more & HAS_UP_DOWN) == 0 ? null : UpDownTotals.readFrom(source);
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
        row.put("sum", noSum ? null : values.sum());
        row.put("mean", (kinds & MetricKind.COUNTER.bit()) == 0 && !noSum ? values.mean(count) : null);
        row.put("min", min);
        row.put("max", max);
        row.put("last", values.last());
        if (upDown != null && kinds == MetricKind.UPDOWN.bit()) {
            upDown.describe(row);
        }
        boolean allTimed = count > 0 && micros.count() == count;
        BucketCounts all = buckets == null ? null : allValues();
        Map<String, Object> bounded = new LinkedHashMap<>();
        for (Map.Entry<String, Integer> percentile : PERCENTILES_PER_MILLION) {
            Double millis = null;
            if (allTimed && min != null && max != null) {
                millis = Math.max(
                        min, Math.min(max, ReportMath.millis((double) micros.percentile(percentile.getValue()))));
            }
            if (all != null) {
                Map<String, @Nullable Object> figures = BucketFigures.percentile(all, percentile.getValue(), min, max);
                bounded.put(percentile.getKey().replace("Ms", ""), figures);
                millis = kinds == MetricKind.TIMER.bit() ? (Double) figures.get("value") : null;
            }
            row.put(percentile.getKey(), millis);
        }
        if (all != null) {
            row.put("percentiles", bounded);
        }
        row.put("unreadable", unreadable);
        row.put("recentTraceId", recent.id());
    }

    /** Null unless every value is in a bucket or in the histogram of durations. */
    private @Nullable BucketCounts allValues() {
        BucketCounts all = new BucketCounts();
        if (buckets != null) {
            all.merge(buckets);
        }
        micros.forEachBucket((middle, count) ->
                all.add(ReportMath.millis((double) middle), ReportMath.millis((double) middle), count));
        return added > 0 && all.count() == added ? all : null;
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        BucketCounts all = allValues();
        if (all != null) {
            row.put("buckets", BucketFigures.list(all));
        }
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
