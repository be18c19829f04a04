package io.catamount.server.internal.prometheus;

import io.catamount.analyzers.internal.business.TagSets;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The metrics that come from one grouping of one report. Each grouping has metric names of its own, and none is the scrape's, so
 * that the sum of a metric never has a call twice.
 *
 * @param dimensions in the report's own order. Each is a label, except that {@code domain} is the service's
 */
record ReportMetrics(String report, List<String> dimensions, List<Metric> metrics) {
    static final String PREFIX = "catamount_report_";
    static final String NAME_LABEL = "__name__";
    static final String BOUND_LABEL = "le";

    private static final String BUSINESS = "business";
    private static final String TAGS = "tags";
    private static final String TAG_PREFIX = "tag_";
    private static final Set<String> KINDS_WITH_A_COUNT = Set.of("sum", "timer", "");

    /** Only groupings that are kept by the minute. */
    static final List<ReportMetrics> ALL = List.of(
            new ReportMetrics("top", List.of("domain"), requests("")),
            new ReportMetrics("top", List.of("host"), requests("host_")),
            new ReportMetrics("transaction", List.of("type", "name"), timed("", "call")),
            new ReportMetrics("transaction", List.of("type", "host"), timed("host_", "call")),
            new ReportMetrics(
                    "event",
                    List.of("type", "name"),
                    List.of(counter("events_total", "count"), counter("event_failures_total", "failures"))),
            new ReportMetrics(
                    "heartbeat",
                    List.of("group", "name", "host"),
                    List.of(gauge("heartbeat", row -> row.number("last")))),
            new ReportMetrics(BUSINESS, List.of("name", TAGS), business("")),
            new ReportMetrics(BUSINESS, List.of("name", "host"), business("host_")));

    /**
     * A metric, or one bucket of a histogram.
     *
     * @param bound the bucket's {@code le}, and otherwise empty
     * @param value what a counter gains from a row's step, or a gauge's value in it. NaN for none
     */
    record Metric(String name, String bound, boolean counter, ToDoubleFunction<RowFigures> value) {
        Map<String, String> labels() {
            return Map.of(NAME_LABEL, name, BOUND_LABEL, bound);
        }
    }

    /** Whether a longer step gives just the sum of its minutes. A business metric may rise in one and fall in the next. */
    boolean isOnlyRising() {
        return !report.equals(BUSINESS) && metrics.stream().allMatch(Metric::counter);
    }

    /** Whether rows have this label, or some may. */
    boolean hasLabel(String label) {
        return dimensions.contains(label) || (dimensions.contains(TAGS) && label.startsWith(TAG_PREFIX));
    }

    /** The overflow row of business metrics adds up different units. */
    boolean hasSeries(Map<String, String> rowLabels) {
        return !report.equals(BUSINESS) || !ReportLimits.OVERFLOW.equals(rowLabels.get("name"));
    }

    /** A tag is a label too. The whole set stays one, as two tags' keys may be spelled alike in a label's name. */
    Map<String, String> labelsOf(List<String> key) {
        Map<String, String> labels = new HashMap<>();
        for (int place = 0; place < key.size(); place++) {
            labels.put(dimensions.get(place), key.get(place));
        }
        labels.remove("domain");
        new TreeMap<>(TagSets.parse(labels.getOrDefault(TAGS, "")))
                .forEach((tag, value) -> labels.merge(
                        TAG_PREFIX + tag.replaceAll("\\W", "_"), value, (one, other) -> one + ";" + other));
        return labels;
    }

    private static List<Metric> requests(String scope) {
        return Stream.concat(timed(scope, "request").stream(), Stream.of(counter(scope + "errors_total", "errors")))
                .toList();
    }

    private static List<Metric> timed(String scope, String noun) {
        String histogram = scope + noun + "_duration_seconds";
        List<Metric> metrics = new ArrayList<>(List.of(
                counter(scope + noun + "s_total", "count"),
                counter(scope + noun + "_failures_total", "failures"),
                counter(scope + "blocked_" + noun + "s_total", "blocked"),
                counter(histogram + "_count", "count"),
                counter(histogram + "_sum", row -> row.number("sumMs") / 1_000)));
        for (int place = 0; place < RowFigures.BOUNDS.size(); place++) {
            int bound = place;
            metrics.add(new Metric(
                    PREFIX + histogram + "_bucket", RowFigures.BOUNDS.get(bound), true, row -> row.callsUpTo(bound)));
        }
        return List.copyOf(metrics);
    }

    /** Prometheus takes a counter that falls for one that was reset, so falls have a counter of their own. */
    private static List<Metric> business(String scope) {
        ToDoubleFunction<RowFigures> sum =
                row -> KINDS_WITH_A_COUNT.contains(row.kind()) || row.kind().equals("counter")
                        ? row.number("sum")
                        : Double.NaN;
        return List.of(
                counter(scope + "business_total", row -> Math.max(0, sum.applyAsDouble(row))),
                counter(scope + "business_decreases_total", row -> Math.max(0, -sum.applyAsDouble(row))),
                counter(
                        scope + "business_observations_total",
                        row -> KINDS_WITH_A_COUNT.contains(row.kind()) ? row.number("count") : Double.NaN),
                gauge(scope + "business_value", row -> switch (row.kind()) {
                    case "gauge" -> row.number("mean");
                    case "updown" -> row.number("last");
                    default -> Double.NaN;
                }));
    }

    private static Metric counter(String name, String field) {
        return counter(name, row -> row.number(field));
    }

    private static Metric counter(String name, ToDoubleFunction<RowFigures> gain) {
        return new Metric(PREFIX + name, "", true, gain);
    }

    private static Metric gauge(String name, ToDoubleFunction<RowFigures> value) {
        return new Metric(PREFIX + name, "", false, value);
    }
}
