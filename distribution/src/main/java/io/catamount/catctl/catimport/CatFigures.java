package io.catamount.catctl.catimport;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What CAT counted for some calls. Durations are milliseconds.
 *
 * @param percentiles none, or p50, p90, p95, p99, p99.9 and p99.99
 * @param minutes none, or they add up to the count
 * @param steps a problem's counts, by the least duration of each step
 */
record CatFigures(
        long count,
        long failures,
        double sum,
        double squares,
        double min,
        double max,
        List<Double> percentiles,
        Map<Integer, CatFigures> minutes,
        Map<Long, Long> steps) {
    static final CatFigures NONE = ofCount(0);

    CatFigures {
        failures = Math.max(0, Math.min(count, failures));
        sum = Math.max(0, sum);
        squares = Math.max(0, squares);
        // Calls that came only as totals leave CAT's starting values there, with the least above the most.
        if (min > max || min < 0) {
            min = sum / (double) Math.max(1, count);
            max = min;
        }
        minutes = minutes.values().stream().mapToLong(CatFigures::count).sum() == count ? minutes : Map.of();
    }

    static CatFigures ofCount(long count) {
        return new CatFigures(count, 0, 0, 0, 0, 0, List.of(), Map.of(), Map.of());
    }

    CatFigures with(Map<Integer, CatFigures> otherMinutes, Map<Long, Long> otherSteps) {
        return new CatFigures(count, failures, sum, squares, min, max, percentiles, otherMinutes, otherSteps);
    }

    CatFigures halved() {
        return new CatFigures(count / 2, failures / 2, sum / 2, squares / 2, min, max, percentiles, minutes, steps);
    }

    CatFigures plus(CatFigures other) {
        if (count == 0 || other.count == 0) {
            return count == 0 ? other : this;
        }
        Map<Integer, CatFigures> allMinutes = new TreeMap<>(minutes);
        other.minutes.forEach((minute, calls) -> allMinutes.merge(minute, calls, CatFigures::plus));
        Map<Long, Long> allSteps = new TreeMap<>(steps);
        other.steps.forEach((step, calls) -> allSteps.merge(step, calls, Long::sum));
        return new CatFigures(
                count + other.count,
                failures + other.failures,
                sum + other.sum,
                squares + other.squares,
                Math.min(min, other.min),
                Math.max(max, other.max),
                List.of(),
                allMinutes,
                allSteps);
    }

    /** The calls that are not among the part. They keep the least and the most of the whole, which must not be lost. */
    CatFigures minus(CatFigures part) {
        if (part.count == 0 || part.count >= count) {
            return part.count == 0 ? this : NONE;
        }
        Map<Integer, CatFigures> rest = new TreeMap<>(minutes);
        rest.replaceAll((minute, calls) -> calls.minus(part.minutes.getOrDefault(minute, NONE)));
        rest.values().removeIf(calls -> calls.count == 0);
        return new CatFigures(
                count - part.count,
                failures - part.failures,
                sum - part.sum,
                squares - part.squares,
                min,
                max,
                List.of(),
                rest,
                Map.of());
    }

    /** Of two readings of the same calls, the later, which has more. Equal ones complete each other. */
    CatFigures orBetter(CatFigures other) {
        return count == other.count ? completedBy(other) : count > other.count ? this : other;
    }

    /** Takes what it lacks from a wider group, if that has no further calls. */
    CatFigures completedBy(CatFigures wider) {
        return count != wider.count
                ? this
                : new CatFigures(
                        count,
                        failures,
                        sum,
                        squares,
                        min,
                        max,
                        percentiles.isEmpty() ? wider.percentiles : percentiles,
                        minutes.isEmpty() ? wider.minutes : minutes,
                        steps);
    }
}
