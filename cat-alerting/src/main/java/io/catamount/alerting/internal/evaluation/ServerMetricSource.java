package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.RuleChecker;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The server's own figures for the last day. They are in memory only, so the minutes before a start have none. */
public final class ServerMetricSource {
    private final NavigableMap<Long, Map<String, Double>> byMinute = new ConcurrentSkipListMap<>();

    public void record(long minute, Map<String, Double> figures) {
        byMinute.put(minute, Map.copyOf(figures));
        byMinute.headMap(minute - RuleChecker.MAX_MINUTES).clear();
    }

    List<MetricSource.Minute> read(RowSelector selector, long fromMinute, long toMinute) {
        List<MetricSource.Minute> minutes = new ArrayList<>();
        for (long minute = fromMinute; minute < toMinute; minute++) {
            Map<List<String>, RuleMeasurement> samples = new HashMap<>();
            byMinute.getOrDefault(minute, Map.of()).forEach((name, value) -> {
                List<String> key = selector.keyOf(List.of(name));
                if (key != null) {
                    samples.put(key, RuleMeasurement.of(Map.of("count", 1, "sum", value, "min", value, "max", value)));
                }
            });
            minutes.add(new MetricSource.Minute(samples, false, null));
        }
        return minutes;
    }
}
