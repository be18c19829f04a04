package io.catamount.analyzers.internal.changes;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** A row's {@code distribution}: milliseconds in ascending order, each with a count. */
final class DurationDistribution {
    /** So many of the slowest calls are taken for outliers, unless that is over a tenth of them. */
    private static final double OUTLIERS = 10;

    private final double[] values;
    private final double[] counts;
    private final double total;

    DurationDistribution(List<?> pairs) {
        values = column(pairs, 0);
        counts = column(pairs, 1);
        total = Arrays.stream(counts).sum();
    }

    private static double[] column(List<?> pairs, int column) {
        return pairs.stream()
                .mapToDouble(pair -> ((Number) ((List<?>) pair).get(column)).doubleValue())
                .toArray();
    }

    double total() {
        return total;
    }

    /** Where the outliers would begin in a sample of this size. */
    double cap(double sampleSize) {
        return quantile(1 - Math.min(0.1, OUTLIERS / sampleSize));
    }

    double quantile(double share) {
        double left = share * total;
        int bucket = 0;
        while (bucket < values.length - 1 && left > counts[bucket]) {
            left -= counts[bucket++];
        }
        return values[bucket];
    }

    double mean(double cap) {
        return sum(value -> Math.min(value, cap)) / total;
    }

    double variance(double cap) {
        double mean = mean(cap);
        return sum(value -> Math.pow(Math.min(value, cap) - mean, 2)) / total;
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
