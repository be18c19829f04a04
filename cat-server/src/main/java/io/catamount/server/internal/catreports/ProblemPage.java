package io.catamount.server.internal.catreports;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Errors, failures and slow calls by host. A slow call is under the highest of CAT's steps that it reached. */
final class ProblemPage implements CatReportPage {
    private static final String SLOW = "long-";

    /** CAT's, and below them those that a lower threshold of ours calls for. */
    private static final Map<String, List<Long>> STEPS_MILLIS = Map.of(
            "url", List.of(10L, 50L, 100L, 500L, 1_000L, 2_000L, 3_000L, 5_000L),
            "sql", List.of(10L, 50L, 100L, 500L, 1_000L, 3_000L, 5_000L),
            "call", List.of(10L, 50L, 100L, 500L, 1_000L, 3_000L, 5_000L),
            "service", List.of(10L, 50L, 100L, 500L, 1_000L, 3_000L, 5_000L),
            "cache", List.of(10L, 50L, 100L, 500L));

    private static final long TOO_QUICK = -1;

    @Override
    public CatElement report(CatPageRequest request) {
        Map<String, Long> thresholds = new HashMap<>();
        STEPS_MILLIS.keySet().forEach(kind -> thresholds.put(kind, request.count(kind + "Threshold", 0)));
        Map<String, String> filters = request.atIp(
                "host",
                request.parameter("status").map(name -> Map.of("name", name)).orElse(Map.of()));
        CatRows others = request.rows(
                        "problem",
                        request.query(filters, "kind", "name", "host").inDetail())
                .where(row -> !row.key("kind").equals("failure"));
        filters.put("kind", "failure");
        CatRows problems = request.rows("problem", request.query(filters, "type", "name", "host"))
                .and(others)
                .where(row -> request.parameter("type").map(type(row)::equals).orElse(true))
                .where(row -> !counts(row, thresholds).isEmpty());
        return request.report()
                .texts("ips", "ip", request.hosts("problem").stream())
                .children(
                        "machines",
                        "machine",
                        problems.each(
                                "host",
                                (host, rows) -> new CatElement()
                                        .with("ip", host)
                                        .children(
                                                "entities",
                                                "entity",
                                                rows.map(row -> entity(row, counts(row, thresholds))))));
    }

    private static String type(CatRow row) {
        return row.key("kind").equals("failure") ? row.key("type") : row.key("kind");
    }

    private static NavigableMap<Long, Long> counts(CatRow row, Map<String, Long> thresholds) {
        if (!row.key("kind").startsWith(SLOW)) {
            return new TreeMap<>(Map.of(0L, row.count("count")));
        }
        String kind = row.key("kind").substring(SLOW.length());
        List<Long> steps = STEPS_MILLIS.getOrDefault(kind, List.of());
        return row.countsBy(millis -> millis < thresholds.getOrDefault(kind, 0L)
                        ? TOO_QUICK
                        : steps.stream().filter(step -> step <= millis).reduce(0L, Math::max))
                .tailMap(TOO_QUICK, false);
    }

    private static CatElement entity(CatRow row, NavigableMap<Long, Long> counts) {
        String trace = row.text(row.key("kind").startsWith(SLOW) ? "slowestTraceId" : "recentTraceId");
        return new CatElement()
                .with("id", type(row) + ":" + row.key("name"))
                .with("type", type(row))
                .with("status", row.key("name"))
                .children(
                        "durations",
                        "duration",
                        counts.entrySet().stream()
                                .map(step -> new CatElement()
                                        .with("value", step.getKey())
                                        .with("count", step.getValue())
                                        .texts(
                                                "messages",
                                                "message",
                                                Stream.ofNullable(
                                                        step.getKey().equals(counts.lastKey()) ? trace : null))));
    }
}
