package io.catamount.analyzers.internal.cells;

import io.catamount.common.histogram.Histogram;
import io.catamount.consumer.internal.history.ImportedCalls;
import java.util.List;

/** Estimates the durations of imported calls from their percentiles, so that rows and hours can be merged. */
final class PercentileCurve {
    /** The calls between two percentiles are spread over so many durations. */
    private static final int STEPS = 4;

    private PercentileCurve() {}

    /** Each percentile that lies between the least and the most duration has its own rank in the result. */
    static Histogram histogramOf(ImportedCalls calls) {
        Histogram histogram = new Histogram();
        List<Long> curve = calls.curveMicros();
        if (curve.isEmpty()) {
            histogram.record(calls.sumMicros() / Math.max(1, calls.count()), calls.count());
            return histogram;
        }
        long fromRank = 0;
        long fromMicros = calls.minMicros();
        for (int point = 0; point < curve.size(); point++) {
            long toRank = Histogram.rankOf(
                    TimedCalls.PERCENTILES_PER_MILLION.get(point).getValue(), calls.count());
            long toMicros = Math.max(fromMicros, Math.min(calls.maxMicros(), curve.get(point)));
            spread(histogram, toRank - fromRank, fromMicros, toMicros);
            fromRank = toRank;
            fromMicros = toMicros;
        }
        spread(histogram, calls.count() - fromRank, fromMicros, calls.maxMicros());
        return histogram;
    }

    private static void spread(Histogram histogram, long calls, long fromMicros, long toMicros) {
        for (int step = 1; step <= STEPS; step++) {
            histogram.record(
                    fromMicros + (toMicros - fromMicros) * step / STEPS,
                    calls * step / STEPS - calls * (step - 1) / STEPS);
        }
    }
}
