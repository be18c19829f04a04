package io.catamount.consumer.internal.history;

import java.util.List;

/**
 * The percentiles that CAT gave for a group of so many calls.
 *
 * @param id tells the group from others that have the same figures
 * @param micros p50, p90, p95, p99, p99.9 and p99.99
 */
public record GivenPercentiles(int id, long count, List<Long> micros) {
    public static final int RANKS = 6;
}
