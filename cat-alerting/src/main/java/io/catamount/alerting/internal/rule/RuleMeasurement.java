package io.catamount.alerting.internal.rule;

import io.catamount.common.histogram.BucketCounts;
import io.catamount.common.histogram.Histogram;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the rows that an alert rule picks come to in a minute, or in several. For one thread. */
public final class RuleMeasurement {
    private static final double MICROS_IN_A_MILLI = 1_000;

    private double count;
    private double failures;
    private double blocked;
    private double sum;
    private double min = Double.NaN;
    private double max = Double.NaN;
    private @Nullable Histogram micros;

    /** A metric's values. */
    private @Nullable BucketCounts buckets;

    /** Some of its calls may be in an overflow row. */
    public boolean lowerBound;

    public @Nullable String failedTraceId;

    public @Nullable String slowestTraceId;

    public @Nullable String recentTraceId;

    /** Reads a row of any of the sources' reports, which have different names for much the same figures. */
    public static RuleMeasurement of(Map<String, @Nullable Object> row) {
        RuleMeasurement sample = new RuleMeasurement();
        sample.count = number(row, 0, "count");
        sample.failures = number(row, 0, "failures");
        sample.blocked = number(row, 0, "blocked");
        sample.sum = number(
                row,
                sample.count == 0 ? 0 : number(row, row.containsKey("sum") ? Double.NaN : 0, "mean") * sample.count,
                "sumMs",
                "sum");
        sample.min = number(row, Double.NaN, "minMs", "min");
        sample.max = number(row, Double.NaN, "maxMs", "max");
        sample.failedTraceId = (String) row.get("failedTraceId");
        sample.slowestTraceId = (String) row.get("slowestTraceId");
        sample.recentTraceId = (String) row.get("recentTraceId");
        if (row.get("distribution") instanceof List<?> buckets) {
            Histogram micros = new Histogram();
            for (Object bucket : buckets) {
                List<?> pair = (List<?>) bucket;
                micros.record(
                        Math.round(((Number) pair.get(0)).doubleValue() * MICROS_IN_A_MILLI),
                        ((Number) pair.get(1)).longValue());
            }
            sample.micros = micros;
        }
        if (row.get("buckets") instanceof List<?> list) {
            BucketCounts buckets = new BucketCounts();
            for (Object bucket : list) {
                List<?> three = (List<?>) bucket;
                buckets.add(
                        three.get(0) instanceof Double lower ? lower : Double.NEGATIVE_INFINITY,
                        three.get(1) instanceof Double upper ? upper : Double.POSITIVE_INFINITY,
                        (Long) three.get(2));
            }
            sample.buckets = buckets;
        }
        return sample;
    }

    private static double number(Map<String, @Nullable Object> row, double otherwise, String... names) {
        for (String name : names) {
            if (row.get(name) instanceof Number value) {
                return value.doubleValue();
            }
        }
        return otherwise;
    }

    /** The other should be the later, as its traces are preferred. */
    public void add(RuleMeasurement other) {
        count += other.count;
        failures += other.failures;
        blocked += other.blocked;
        sum += other.sum;
        lowerBound |= other.lowerBound;
        min = Double.isNaN(min) || other.min < min ? other.min : min;
        if (Double.isNaN(max) || other.max >= max) {
            max = other.max;
            slowestTraceId = other.slowestTraceId;
        }
        failedTraceId = other.failedTraceId != null ? other.failedTraceId : failedTraceId;
        recentTraceId = other.recentTraceId != null ? other.recentTraceId : recentTraceId;
        if (other.micros != null) {
            micros = micros != null ? micros : new Histogram();
            micros.merge(other.micros);
        }
        if (other.buckets != null) {
            buckets = buckets != null ? buckets : new BucketCounts();
            buckets.merge(other.buckets);
        }
    }

    public double count() {
        return count;
    }

    /** The calls that a measure is taken over. */
    public double callsBehind(String measure) {
        return measure.startsWith("blocked") ? count + blocked : count;
    }

    /** Whether a measure has a value, zero, even where there were no calls. */
    public static boolean isATotal(String measure) {
        return switch (measure) {
            case "count", "perSecond", "failures", "blocked", "sum" -> true;
            default -> false;
        };
    }

    public static boolean needsDistribution(String measure) {
        return measure.equals("slowRate") || (measure.startsWith("p") && !measure.equals("perSecond"));
    }

    /** NaN if there is nothing to measure. */
    public double measure(String measure, double slowMs, int minutes) {
        return switch (measure) {
            case "count" -> count;
            case "perSecond" -> count / (60.0 * minutes);
            case "failures" -> failures;
            case "sum" -> sum;
            case "blocked" -> blocked;
            case "blockedRate" -> blocked / (blocked + count);
            case "failureRate" -> failures / count;
            case "slowRate" -> slowCalls(slowMs) / count;
            case "mean" -> count == 0 ? Double.NaN : sum / count;
            case "min" -> min;
            case "max" -> max;
            default -> percentile(Double.parseDouble(measure.substring(1)));
        };
    }

    private double slowCalls(double fromMs) {
        double[] slow = {0};
        if (micros != null) {
            micros.forEachBucket((middle, calls) -> slow[0] += withinRange(middle) >= fromMs ? (double) calls : 0);
        }
        return slow[0];
    }

    private double percentile(double percent) {
        if (buckets != null) {
            return (double) buckets.count() == count
                    ? buckets.percentile((int) Math.round(percent * 10_000), min, max)
                    : Double.NaN;
        }
        return micros == null || micros.count() == 0
                ? Double.NaN
                : withinRange(micros.percentile((int) Math.round(percent * 10_000)));
    }

    private double withinRange(long bucketMicros) {
        return Math.max(min, Math.min(max, (double) bucketMicros / MICROS_IN_A_MILLI));
    }
}
