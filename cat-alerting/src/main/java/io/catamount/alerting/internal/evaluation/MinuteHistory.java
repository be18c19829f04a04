package io.catamount.alerting.internal.evaluation;

import io.catamount.common.internal.input.BadFieldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The minutes that one rule needs of one domain, kept from round to round. For one thread. */
final class MinuteHistory {
    /** Trees may still arrive for the latest minutes, so these are read again in every round. */
    static final int UNSETTLED_MINUTES = 5;

    private static final int READ_AHEAD_MINUTES = 60;
    private static final int MAX_SAMPLES = 200_000;

    final String domain;
    final RowSelector selector;
    private final NavigableMap<Long, MetricSource.Minute> minutes = new TreeMap<>();

    private long samples;

    MinuteHistory(String domain, RowSelector selector) {
        this.domain = domain;
        this.selector = selector;
    }

    /** How far before a test's own minutes quiet ones are pooled: an hour, or less if that would take too many samples. */
    static int reachFor(MetricSource.Minute latest) {
        return Math.min(
                KeySeries.HOUR_MINUTES,
                MAX_SAMPLES / 4 / Math.max(1, latest.samples().size()));
    }

    /** The range is half-open. A back-test reads ahead, up to its horizon; for a live round the horizon is the range's end. */
    List<MetricSource.Minute> get(MetricSource metrics, long fromMinute, long toMinute, long horizonMinute) {
        for (long minute = fromMinute; minute < toMinute; minute++) {
            if (!minutes.containsKey(minute)) {
                boolean readsAhead = horizonMinute > toMinute + UNSETTLED_MINUTES && samples < MAX_SAMPLES / 10;
                long wanted = Math.min(minute + READ_AHEAD_MINUTES, readsAhead ? Long.MAX_VALUE : toMinute);
                long next = Objects.requireNonNullElse(minutes.ceilingKey(minute), Long.MAX_VALUE);
                long at = minute;
                for (MetricSource.Minute read :
                        metrics.read(selector, domain, minute, Math.min(next, Math.min(wanted, horizonMinute)))) {
                    minutes.put(at++, read);
                    samples += read.samples().size();
                }
                checkSize();
            }
        }
        return new ArrayList<>(minutes.subMap(fromMinute, toMinute).values());
    }

    void forget(long fromMinute, long toMinute) {
        Map<Long, MetricSource.Minute> old = minutes.subMap(fromMinute, toMinute);
        samples -= old.values().stream()
                .mapToLong(minute -> minute.samples().size())
                .sum();
        old.clear();
    }

    private void checkSize() {
        if (samples > MAX_SAMPLES) {
            forget(Long.MIN_VALUE, Long.MAX_VALUE);
            throw new BadFieldException(
                    "per",
                    "its keys times its minutes come to over " + MAX_SAMPLES + " in " + domain
                            + ". Watch fewer of either.");
        }
    }
}
