package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** The arithmetic that reports share. */
public final class ReportMath {
    private ReportMath() {}

    /** Saturating addition of amounts that are not negative, so that a client's absurd figure cannot wrap a sum. */
    public static long add(long a, long b) {
        long sum = a + b;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    /** Saturating multiplication, likewise. */
    public static long times(long amount, long weight) {
        return Math.multiplyHigh(amount, weight) != 0 || amount * weight < 0 ? Long.MAX_VALUE : amount * weight;
    }

    /** Milliseconds, to the microsecond. */
    public static double millis(double micros) {
        return Math.rint(micros) / 1_000;
    }

    /** Rounded to six decimals, or to three significant digits where six decimals would give zero. */
    public static double ratio(long count, double per) {
        double exact = (double) count / per;
        return count > 0 && exact < 1e-6
                ? new BigDecimal(exact, new MathContext(3)).doubleValue()
                : Math.rint(exact * 1e6) / 1e6;
    }

    /** An aggregate with no histogram has all its calls at their mean. */
    public static Histogram durationsOf(Aggregate calls) {
        if (!calls.getHistogram().isEmpty()) {
            return Histogram.readFrom(new ByteSource(calls.getHistogram().toByteArray()));
        }
        Histogram histogram = new Histogram();
        histogram.record(calls.getSumMicros() / Math.max(1, calls.getCount()), calls.getCount());
        return histogram;
    }

    /** Pairs of milliseconds and a count, the quickest first. */
    public static List<List<Number>> distribution(Histogram micros, long minMicros, long maxMicros) {
        List<List<Number>> pairs = new ArrayList<>();
        micros.forEachBucket((middle, count) ->
                pairs.add(List.of(millis((double) Math.max(minMicros, Math.min(maxMicros, middle))), count)));
        return pairs;
    }
}
