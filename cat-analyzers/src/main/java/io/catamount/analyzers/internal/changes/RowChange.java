package io.catamount.analyzers.internal.changes;

import static io.catamount.analyzers.internal.statistics.Figures.number;
import static io.catamount.analyzers.internal.statistics.Figures.percent;

import io.catamount.analyzers.internal.statistics.TwoSampleStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A name or a type of the transaction report that got worse. It is held to the same tests as a diagnosis, but by its whole time. */
public record RowChange(Measure measure, Map<String, String> subject, RowSummary before, RowSummary after) {
    /** The greatest first, and failures before time. A type is listed only if none of its names is. */
    public static List<RowChange> between(RangeReader earlier, RangeReader later) {
        List<RowChange> found = new ArrayList<>();
        for (List<String> by : List.of(List.of("type", "name"), List.of("type"))) {
            Map<Map<String, String>, RowSummary> before = earlier.transactions(by);
            Map<Map<String, String>, RowSummary> after = later.transactions(by);
            double needed = TwoSampleStatistics.needed(4 * after.size());
            after.forEach((subject, row) -> Stream.of(Measure.values())
                    .map(measure -> new RowChange(measure, subject, before.getOrDefault(subject, RowSummary.NONE), row))
                    .filter(change -> change.strength() >= needed
                            && (by.size() > 1 || found.stream().noneMatch(change::includes)))
                    .forEach(found::add));
        }
        found.sort(Comparator.comparing(RowChange::measure, Comparator.reverseOrder())
                .thenComparingDouble(change -> -change.excess()));
        return found;
    }

    RowChange reversed() {
        return new RowChange(measure, subject, /* before= */ after, /* after= */ before);
    }

    private boolean includes(RowChange name) {
        return measure == name.measure && name.subject.entrySet().containsAll(subject.entrySet());
    }

    private double strength() {
        if (measure == Measure.FAILURES) {
            return TwoSampleStatistics.ofFailures(
                    (double) before.failures, (double) before.count, (double) after.failures, (double) after.count);
        }
        return before.durations == null || after.durations == null
                ? 0
                : TwoSampleStatistics.ofSlowdown(before.durations, after.durations);
    }

    /** The milliseconds or failures that it added in all. */
    double excess() {
        return Math.max(0, levelAfter() - levelBefore()) * (double) after.count;
    }

    public double levelBefore() {
        return before.level(measure);
    }

    public double levelAfter() {
        return after.level(measure);
    }

    public @Nullable String traceId() {
        return after.traceId(measure == Measure.FAILURES ? "failedTraceId" : "slowestTraceId");
    }

    public String summary() {
        return describe(String.join(" ", subject.values()), measure, levelBefore(), levelAfter());
    }

    static String describe(String what, Measure measure, double before, double after) {
        String from = after > before ? ", up from " : ", down from ";
        return what
                + (measure == Measure.LATENCY
                        ? (after > before ? " is slower: " : " is faster: ") + number(after) + " ms a call" + from
                                + number(before) + " ms."
                        : (after > before ? " fails more: " : " fails less: ") + percent(after) + " failing" + from
                                + percent(before) + ".");
    }
}
