package io.catamount.analyzers.internal.deploys;

import io.catamount.common.internal.Probes;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the minutes in which a service's calls began to come from another version. Safe for any thread. */
public final class RolloutFinder {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    /** A version that had no calls for this long, while another had, has been deployed again. */
    static final long ABSENCE_MILLIS = 30 * MINUTE;

    private static final long LONGEST_MILLIS = 90 * 24 * HOUR;

    /** Of a long range, only the latest hours that had several versions are read by the minute. */
    private static final int MAX_HOURS_READ = 200;

    /** Versions whose trees came later than this go unnoticed. */
    private static final long LATE_MILLIS = 48 * HOUR;

    /** A pod that answers only its probes has not served. One object, as answers are cached by it. */
    static final Predicate<String> NO_PROBE = name -> !Probes.isName(name);

    private final Reports reports;

    public RolloutFinder(Reports reports) {
        this.reports = reports;
    }

    /** The latest first. The first version of a service is none. */
    public List<Rollout> in(ServiceKey service, long fromMillis, long toMillis) {
        long since = Math.max(
                0,
                Math.max(Resolution.HOUR.floor(fromMillis), Resolution.HOUR.floor(toMillis - LONGEST_MILLIS)) - HOUR);
        // This report is far smaller, and most services have had one version for hours. It goes by the time of receipt.
        ReportQuery heard = new ReportQuery(service.toString(), since, toMillis + LATE_MILLIS, Map.of());
        if (reports.query("instance", heard.withRowsFor(List.of("version")))
                        .rows()
                        .size()
                < 2) {
            return List.of();
        }
        NavigableMap<Long, Map<String, Long>> hours =
                callsByVersion(service, since, Resolution.HOUR.ceil(toMillis), Step.HOUR);
        return hours.descendingKeySet().stream()
                .filter(hour -> hour >= Resolution.HOUR.floor(fromMillis)
                        && hours.subMap(hour - HOUR, hour + 1).values().stream()
                                        .flatMap(calls -> calls.keySet().stream())
                                        .distinct()
                                        .count()
                                > 1)
                .limit(MAX_HOURS_READ)
                .flatMap(hour -> inHour(service, hour).stream())
                .filter(rollout ->
                        rollout.millis() >= Resolution.MINUTE.floor(fromMillis) && rollout.millis() < toMillis)
                .sorted(Comparator.comparingLong(rollout -> -rollout.millis()))
                .toList();
    }

    private List<Rollout> inHour(ServiceKey service, long hour) {
        NavigableMap<Long, Map<String, Long>> minutes =
                callsByVersion(service, hour - ABSENCE_MILLIS, hour + HOUR, Step.MINUTE);
        List<Rollout> found = new ArrayList<>();
        minutes.tailMap(hour).forEach((minute, calls) -> {
            Map<String, Long> before = new TreeMap<>();
            minutes.subMap(minute - ABSENCE_MILLIS, minute)
                    .values()
                    .forEach(earlier -> earlier.forEach(
                            (version, count) -> before.put(version, before.getOrDefault(version, 0L) + count)));
            Map.Entry<Long, Map<String, Long>> last = minutes.lowerEntry(minute);
            for (String version : calls.keySet()) {
                if (last != null && !before.isEmpty() && !version.isEmpty() && !before.containsKey(version)) {
                    found.add(new Rollout(
                            service,
                            minute,
                            version,
                            Collections.max(last.getValue().entrySet(), Map.Entry.comparingByValue())
                                    .getKey()));
                }
            }
        });
        return found;
    }

    /** By the start of each step that had calls. */
    NavigableMap<Long, Map<String, Long>> callsByVersion(
            ServiceKey service, long fromMillis, long toMillis, Step step) {
        ReportResult result = reports.query(
                "transaction",
                new ReportQuery(service.toString(), fromMillis, toMillis, Map.of())
                        .where("name", NO_PROBE)
                        .withRowsFor(List.of("version"))
                        .withSeries(step, true));
        NavigableMap<Long, Map<String, Long>> steps = new TreeMap<>();
        for (Map<String, @Nullable Object> row : result.rows()) {
            for (Object point :
                    row.get("series") instanceof List<?> points && !row.containsKey("overflow") ? points : List.of()) {
                if (point instanceof Map<?, ?> fields
                        && fields.get("time") instanceof Long time
                        && fields.get("count") instanceof Long count
                        && count > 0) {
                    steps.computeIfAbsent(time, absent -> new TreeMap<>())
                            .put(Objects.toString(row.get("version"), ""), count);
                }
            }
        }
        return steps;
    }
}
