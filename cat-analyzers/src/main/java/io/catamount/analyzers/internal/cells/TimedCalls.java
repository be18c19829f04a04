package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The cell for timed calls: counts, durations, and the latest, slowest and latest failed trace. Durations are microseconds.
 */
public final class TimedCalls implements Cell<TimedCalls> {
    /** The fields, each with its rank in parts per million. */
    public static final List<Map.Entry<String, Integer>> PERCENTILES_PER_MILLION = List.of(
            Map.entry("p50Ms", 500_000),
            Map.entry("p90Ms", 900_000),
            Map.entry("p95Ms", 950_000),
            Map.entry("p99Ms", 990_000),
            Map.entry("p999Ms", 999_000),
            Map.entry("p9999Ms", 999_900));

    private static final int FAILURE_BITS = 2;

    private final Histogram histogram = new Histogram();
    private final TraceLink recent = new TraceLink();
    private final TraceLink slowest = new TraceLink();
    private final TraceLink failed = new TraceLink();
    private long count;
    private long sum;
    private double sumOfSquares;
    private long min = Long.MAX_VALUE;
    private long max;

    private long failures;
    private long blocked;
    private long coarseCalls;
    private long possibleRepeats;
    private boolean estimated;
    /** Whether some durations are known only as totals, so that the least and the most do not tell those of a pair of calls. */
    private boolean summed;

    /** Adds the calls that a transaction stands for. */
    public void record(CallRecord call) {
        Aggregate aggregate = call.aggregate;
        if (aggregate != null) {
            blocked = ReportMath.add(blocked, call.blocked);
            if (aggregate.getCount() > 0) {
                record(aggregate);
            }
            return;
        }
        long micros = call.micros;
        add(micros);
        recent.offer(call.millis, call);
        slowest.offer(micros, call);
        if (call.failed) {
            failures++;
            failed.offer(call.millis, call);
        }
        if (call.mayBeRepeated) {
            possibleRepeats++;
        }
        if (call.weight != 1) {
            addLeftOut(call.weight - 1, micros, call.failed);
        }
    }

    public static TimedCalls of(ImportedCalls calls) {
        TimedCalls cell = new TimedCalls();
        cell.summed = true;
        cell.count = calls.count();
        cell.failures = calls.failures();
        cell.sum = calls.sumMicros();
        cell.sumOfSquares = calls.squaredMicros();
        cell.min = calls.minMicros();
        cell.max = calls.maxMicros();
        cell.histogram.merge(PercentileCurve.histogramOf(calls));
        return cell;
    }

    private void add(long micros) {
        count++;
        sum = ReportMath.add(sum, micros);
        sumOfSquares += (double) micros * (double) micros;
        min = Math.min(min, micros);
        max = Math.max(max, micros);
        histogram.record(micros);
    }

    private void addLeftOut(long calls, long micros, boolean failing) {
        estimated = true;
        count = ReportMath.add(count, calls);
        failures = ReportMath.add(failures, failing ? calls : 0);
        sum = ReportMath.add(sum, ReportMath.times(micros, calls));
        sumOfSquares += (double) micros * (double) micros * (double) calls;
        histogram.record(micros, calls);
    }

    private void record(Aggregate calls) {
        summed = true;
        histogram.merge(ReportMath.durationsOf(calls));
        count = ReportMath.add(count, calls.getCount());
        failures = ReportMath.add(failures, calls.getFailures());
        sum = ReportMath.add(sum, calls.getSumMicros());
        sumOfSquares += calls.getSumSquaredMicros();
        min = Math.min(min, calls.getMinMicros());
        max = Math.max(max, calls.getMaxMicros());
        coarseCalls = ReportMath.add(
                coarseCalls, calls.getCoarse() || calls.getHistogram().isEmpty() ? calls.getCount() : 0);
    }

    @Override
    public void merge(TimedCalls other) {
        count = ReportMath.add(count, other.count);
        failures = ReportMath.add(failures, other.failures);
        blocked = ReportMath.add(blocked, other.blocked);
        sum = ReportMath.add(sum, other.sum);
        sumOfSquares += other.sumOfSquares;
        min = Math.min(min, other.min);
        max = Math.max(max, other.max);
        coarseCalls = ReportMath.add(coarseCalls, other.coarseCalls);
        possibleRepeats += other.possibleRepeats;
        estimated |= other.estimated;
        summed |= other.summed;
        histogram.merge(other.histogram);
        recent.merge(other.recent);
        slowest.merge(other.slowest);
        failed.merge(other.failed);
    }

    @Override
    public void writeTo(ByteSink sink) {
        if (count > 0 && count <= 2 && !summed && !estimated && blocked == 0 && possibleRepeats == 0) {
            writeDurations(sink);
        } else {
            writeTotals(sink);
        }
        recent.writeTo(sink);
        slowest.writeAfter(recent, sink);
        failed.writeAfter(recent, sink);
    }

    /** Most cells of a wide fleet have a call or two. This form begins as no totals can: with failures, but no count. */
    private void writeDurations(ByteSink sink) {
        sink.writeVarint(0);
        sink.writeVarint(count << FAILURE_BITS | failures);
        sink.writeDuration(min);
        if (count == 2) {
            sink.writeDuration(max);
        }
    }

    private void writeTotals(ByteSink sink) {
        sink.writeVarint(count);
        sink.writeVarint(failures);
        sink.writeVarint(blocked);
        sink.writeVarint(sum);
        // Other cells hold this one, so it cannot grow at its end. A sum of squares has its sign to spare.
        sink.writeDouble(Math.copySign(sumOfSquares, estimated ? -1 : 1));
        sink.writeVarint(min);
        sink.writeVarint(max);
        sink.writeVarint(coarseCalls);
        sink.writeVarint(possibleRepeats);
        histogram.writeTo(sink);
    }

    public static TimedCalls readFrom(ByteSource source) {
        TimedCalls cell = new TimedCalls();
        long count = source.readVarint();
        long failures = source.readVarint();
        if (count == 0 && failures != 0) {
            cell.failures = failures & ((1 << FAILURE_BITS) - 1);
            for (long calls = failures >>> FAILURE_BITS; calls > 0; calls--) {
                cell.add(source.readDuration());
            }
        } else {
            cell.count = count;
            cell.failures = failures;
            cell.readTotals(source);
        }
        cell.recent.readFrom(source);
        cell.slowest.readAfter(cell.recent, source);
        cell.failed.readAfter(cell.recent, source);
        return cell;
    }

    private void readTotals(ByteSource source) {
        summed = true;
        blocked = source.readVarint();
        sum = source.readVarint();
        double signed = source.readDouble();
        sumOfSquares = Math.abs(signed);
        estimated = Math.copySign(1, signed) < 0;
        min = source.readVarint();
        max = source.readVarint();
        coarseCalls = source.readVarint();
        possibleRepeats = source.readVarint();
        histogram.merge(Histogram.readFrom(source));
    }

    @Override
    public long calls() {
        return ReportMath.add(count, blocked);
    }

    public long sumMicros() {
        return sum;
    }

    /** The calls that were not blocked. */
    public long ran() {
        return count;
    }

    @Override
    public long failures() {
        return failures;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        double mean = meanMicros();
        row.put("count", count);
        row.put("failures", failures);
        row.put("blocked", blocked);
        row.put("perSecond", ReportMath.ratio(count, seconds));
        row.put("sumMs", ReportMath.millis((double) sum));
        row.put("minMs", millisIfAny((double) min));
        row.put("maxMs", millisIfAny((double) max));
        row.put("meanMs", millisIfAny(mean));
        row.put("stdDevMs", millisIfAny(Math.sqrt(Math.max(0, sumOfSquares / (double) count - mean * mean))));
        for (Map.Entry<String, Integer> percentile : PERCENTILES_PER_MILLION) {
            long micros = Math.max(min, Math.min(max, histogram.percentile(percentile.getValue())));
            row.put(percentile.getKey(), millisIfAny((double) micros));
        }
        row.put("recentTraceId", recent.id());
        row.put("slowestTraceId", slowest.id());
        row.put("failedTraceId", failed.id());
        Estimates.describe(estimated, row);
        if (coarseCalls > 0) {
            row.put("coarseCalls", coarseCalls);
        }
        if (possibleRepeats > 0) {
            row.put("possibleRepeats", possibleRepeats);
        }
    }

    @Override
    public void describeInDetail(Map<String, @Nullable Object> row) {
        row.put("distribution", ReportMath.distribution(histogram, min, max));
    }

    /** Never below the minimum, which a saturated sum would otherwise allow. */
    public double meanMicros() {
        return Math.max((double) min, (double) sum / (double) count);
    }

    private @Nullable Double millisIfAny(double micros) {
        return count == 0 ? null : ReportMath.millis(micros);
    }

    @Override
    public void linkedTraces(Consumer<String> ids) {
        recent.addTo(ids);
        slowest.addTo(ids);
        failed.addTo(ids);
    }

    @Override
    public List<Caveat> caveats() {
        List<Caveat> caveats = new ArrayList<>(Estimates.caveats(estimated));
        if (coarseCalls > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.COARSE_DURATIONS,
                    coarseCalls
                            + " calls came from a sampling CAT client, in buckets up to a third wide. Count, failures"
                            + " and sum are exact; min, max, deviation and percentiles are not."));
        }
        if (possibleRepeats > 0) {
            caveats.add(new Caveat(
                    Caveat.Reason.REPEATED_CALLS,
                    "Up to " + possibleRepeats + " calls may be counted twice: a CAT client cut a long tree there, and"
                            + " repeats whichever transactions were still open."));
        }
        return caveats;
    }
}
