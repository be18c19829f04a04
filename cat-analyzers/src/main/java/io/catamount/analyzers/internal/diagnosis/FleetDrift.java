package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The factor by which most services have slowed, as they do with the day's load. It is no one service's doing, and chance adds
 * to it, so a slowdown is tested without it. For one thread.
 */
final class FleetDrift {
    /** Fewer could all be faulty, or follow from one that is. */
    private static final int LEAST_SERVICES = 5;
    /** Load is taken to explain no more than this. */
    private static final double MOST = 1.2;

    private final Map<String, List<Double>> factorsByService = new HashMap<>();

    /** Takes the medians of one operation. */
    void add(String service, double earlierMillis, double laterMillis) {
        factorsByService.computeIfAbsent(service, added -> new ArrayList<>()).add(laterMillis / earlierMillis);
    }

    double factor() {
        List<Double> ofServices =
                factorsByService.values().stream().map(FleetDrift::median).toList();
        double shared = ofServices.size() < LEAST_SERVICES ? 1 : median(ofServices);
        // A fleet that has slowed by as much as makes a cause has a fault, which an allowance for load would hide.
        return shared >= TwoSampleStatistics.LEAST_SLOWDOWN ? 1 : Math.max(1, Math.min(MOST, shared));
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
