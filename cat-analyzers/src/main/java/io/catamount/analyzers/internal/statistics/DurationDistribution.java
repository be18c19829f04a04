package io.catamount.analyzers.internal.statistics;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Milliseconds in ascending order, each with a count. Immutable. */
public final class DurationDistribution {
    /** So many of the slowest calls are taken for outliers, unless that is over a tenth of them. */
    private static final double OUTLIERS = 10;

    private final double[] values;
    private final double[] counts;
    private final double total;

    private DurationDistribution(double[] values, double[] counts) {
        this.values = values;
        this.counts = counts;
        total = Arrays.stream(counts).sum();
    }

    /** From a row's {@code distribution}. */
    public static DurationDistribution ofPairs(List<?> pairs) {
        return new DurationDistribution(column(pairs, 0), column(pairs, 1));
    }

    /** From single durations, in any order. */
    public static DurationDistribution of(double[] millis) {
        double[] values = millis.clone();
        Arrays.sort(values);
        double[] counts = new double[values.length];
        int distinct = 0;
        for (int i = 0; i < values.length; i++) {
            distinct += distinct > 0 && values[distinct - 1] == values[i] ? 0 : 1;
            values[distinct - 1] = values[i];
            counts[distinct - 1]++;
        }
        return new DurationDistribution(Arrays.copyOf(values, distinct), Arrays.copyOf(counts, distinct));
    }

    private static double[] column(List<?> pairs, int column) {
        return pairs.stream()
                .mapToDouble(pair -> ((Number) ((List<?>) pair).get(column)).doubleValue())
                .toArray();
    }

    public double total() {
        return total;
    }

    /** The mean, with the outliers cut down to the slowest of the rest. */
    public double cappedMean() {
        double cap = quantile(1 - Math.min(0.1, OUTLIERS / total));
        return sum(value -> Math.min(value, cap)) / total;
    }

    public double quantile(double share) {
        double left = share * total;
        int bucket = 0;
        while (bucket < values.length - 1 && left > counts[bucket]) {
            left -= counts[bucket++];
        }
        return values[bucket];
    }

    double countAbove(double threshold) {
        return sum(value -> value > threshold ? 1 : 0);
    }

    /** The chance that one of these calls is slower than one of the other's. A tie counts as half. */
    double chanceOfExceeding(DurationDistribution other) {
        double wins = 0;
        double below = 0;
        int next = 0;
        for (int bucket = 0; bucket < values.length; bucket++) {
            while (next < other.values.length && other.values[next] < values[bucket]) {
                below += other.counts[next++];
            }
            boolean tied = next < other.values.length && other.values[next] == values[bucket];
            wins += counts[bucket] * (below + (tied ? other.counts[next] / 2 : 0));
        }
        return wins / total / other.total;
    }

    private double sum(DoubleUnaryOperator ofValue) {
        double sum = 0;
        for (int bucket = 0; bucket < values.length; bucket++) {
            sum += counts[bucket] * ofValue.applyAsDouble(values[bucket]);
        }
        return sum;
    }
}
