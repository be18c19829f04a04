package io.catamount.server.internal.prometheus;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.prometheus.ReportMetrics.Metric;
import io.catamount.server.internal.web.ProblemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one service's rows of one report, step by step, into series. It is used once, by one thread. */
final class SeriesReader implements MinuteVisitor {
    /** The engine holds the rows of all minutes of one query, so many rows are read a few minutes at a time. */
    private static final int ROWS_PER_QUERY = 20_000;

    private static final int FIRST_MINUTES = 15;
    private static final int MAX_MINUTES = 60;

    /** A stretch without calls is passed over with one query, rather than minute by minute. */
    private static final int STEPS_PER_STRETCH = 24 * 60;

    /** With these, any part of the calls may be missing. Widening means that the timeline has minutes which the report lacks. */
    private static final Set<Caveat.Reason> FAILURES =
            Set.of(Caveat.Reason.STORE_DOWN, Caveat.Reason.UNREACHABLE, Caveat.Reason.WIDENED);

    private final Reports reports;
    private final ReportMetrics grouping;
    private final LabelSelector selector;
    private final ReadTimeline timeline;
    private final ReadBudget budget;
    private final boolean inDetail;
    private final Map<String, String> serviceLabels = new HashMap<>();
    private final List<SeriesSamples> found = new ArrayList<>();

    /** By a row's key, the series of each metric. A row that the matchers refuse has no places. */
    private final Map<List<String>, @Nullable SeriesSamples[]> rows = new HashMap<>();

    SeriesReader(
            Reports reports, ReportMetrics grouping, LabelSelector selector, ReadTimeline timeline, ReadBudget budget) {
        this.reports = reports;
        this.grouping = grouping;
        this.selector = selector;
        this.timeline = timeline;
        this.budget = budget;
        inDetail =
                grouping.metrics().stream().anyMatch(metric -> !metric.bound().isEmpty());
    }

    List<SeriesSamples> read(ServiceKey service, Map<String, String> labels) {
        serviceLabels.putAll(labels);
        narrowed(service).ifPresent(query -> {
            for (int from = 0; from < timeline.size() - 1; from += STEPS_PER_STRETCH) {
                read(query, from, Math.min(timeline.size() - 1, from + STEPS_PER_STRETCH));
            }
        });
        return found;
    }

    private void read(ReportQuery query, int from, int to) {
        if (to - from > MAX_MINUTES) {
            ReportResult whole = ask(query.over(timeline.millis(from), timeline.millis(to)));
            if (whole.rows().isEmpty() && !isCapped(whole)) {
                return;
            }
        }
        for (int done = from; done < to; ) {
            done = timeline.endsAMinute(done + 1) ? readMinutes(query, done, to) : readStep(query, done);
        }
    }

    /** A single minute may then have keys that the whole range has folded. */
    private static boolean isCapped(ReportResult whole) {
        return whole.caveats().stream().anyMatch(caveat -> caveat.reason() == Caveat.Reason.CAPPED);
    }

    /**
     * The query for the rows that the matchers accept, or none if no row can be. Matchers other than {@code =} are tried on the
     * range's keys here, so that no caller's regular expression runs under the engine's locks or stays in its cache.
     */
    private Optional<ReportQuery> narrowed(ServiceKey service) {
        Map<String, String> filters = new HashMap<>();
        List<String> open = new ArrayList<>();
        for (String dimension : grouping.dimensions()) {
            if (selector.labels().contains(dimension) && !serviceLabels.containsKey(dimension)) {
                selector.required(dimension)
                        .ifPresentOrElse(value -> filters.put(dimension, value), () -> open.add(dimension));
            }
        }
        ReportQuery query = new ReportQuery(
                        service.toString(), timeline.millis(0), timeline.millis(timeline.size() - 1), filters)
                .withRowsFor(grouping.dimensions());
        if (open.isEmpty()) {
            return Optional.of(query);
        }
        ReportResult whole = ask(query.withRowsFor(open));
        if (isCapped(whole)) {
            return Optional.of(query);
        }
        for (String dimension : open) {
            Set<String> all = whole.rows().stream()
                    .map(row -> String.valueOf(row.get(dimension)))
                    .collect(Collectors.toSet());
            Set<String> accepted = all.stream()
                    .filter(value -> {
                        budget.checkTime();
                        return selector.accepts(dimension, value);
                    })
                    .collect(Collectors.toSet());
            if (accepted.isEmpty()) {
                return Optional.empty();
            }
            if (accepted.size() < all.size()) {
                query = query.where(dimension, new ServiceReports.AnyOf(accepted));
            }
        }
        return Optional.of(query);
    }

    /** Returns the index of the timeline up to which it has read. */
    private int readMinutes(ReportQuery query, int from, int limit) {
        int minutes = rows.isEmpty() ? FIRST_MINUTES : Math.min(MAX_MINUTES, ROWS_PER_QUERY / rows.size());
        int to = from + 1;
        while (to - from < minutes && to < limit && timeline.endsAMinute(to + 1)) {
            to++;
        }
        ask(query.over(timeline.millis(from), timeline.millis(to)).minuteByMinute(this));
        return to;
    }

    private int readStep(ReportQuery query, int from) {
        ReportQuery step = query.over(timeline.millis(from), timeline.millis(from + 1));
        for (Map<String, @Nullable Object> row :
                ask(inDetail ? step.inDetail() : step).rows()) {
            List<String> key = grouping.dimensions().stream()
                    .map(dimension -> String.valueOf(row.get(dimension)))
                    .toList();
            put(from + 1, key, () -> new RowFigures(row));
        }
        return from + 1;
    }

    private ReportResult ask(ReportQuery query) {
        budget.checkTime();
        ReportResult result = reports.query(grouping.report(), query);
        for (Caveat caveat : result.caveats()) {
            if (FAILURES.contains(caveat.reason())) {
                throw new ProblemException(
                        503, caveat.reason().label(), "The series would be wrong. Try again. " + caveat.message());
            }
        }
        return result;
    }

    @Override
    public void row(long minuteMillis, List<String> key, Figures figures, boolean lowerBound) {
        put(
                timeline.indexOf(minuteMillis + Resolution.MINUTE.millis()),
                key,
                () -> new RowFigures(figures.describe(inDetail)));
    }

    /** The overflow row is a series like any other. */
    @Override
    public void capped(long minuteMillis) {}

    @Override
    public void unavailable(long minuteMillis) {
        throw new ProblemException(
                503, Caveat.Reason.WIDENED.label(), "Some minutes expired while they were read. Try again.");
    }

    private void put(int index, List<String> key, Supplier<RowFigures> described) {
        @Nullable
        SeriesSamples[] ofRow = rows.computeIfAbsent(
                key,
                absent -> new SeriesSamples[isWanted(key) ? grouping.metrics().size() : 0]);
        if (ofRow.length == 0) {
            return;
        }
        RowFigures figures = described.get();
        for (int place = 0; place < ofRow.length; place++) {
            Metric metric = grouping.metrics().get(place);
            double value = metric.value().applyAsDouble(figures);
            if (!Double.isNaN(value)) {
                SeriesSamples series = ofRow[place];
                if (series == null) {
                    series = open(metric, key, index);
                    ofRow[place] = series;
                }
                series.put(index, value);
            }
        }
    }

    private boolean isWanted(List<String> key) {
        budget.checkTime();
        Map<String, String> labels = grouping.labelsOf(key);
        return grouping.hasSeries(labels)
                && selector.labels().stream()
                        .filter(label -> grouping.hasLabel(label) && !serviceLabels.containsKey(label))
                        .allMatch(label -> selector.accepts(label, labels.getOrDefault(label, "")));
    }

    private SeriesSamples open(Metric metric, List<String> key, int index) {
        Map<String, String> labels = grouping.labelsOf(key);
        labels.putAll(serviceLabels);
        labels.putAll(metric.labels());
        SeriesSamples series = new SeriesSamples(Map.copyOf(labels), metric.counter(), index, timeline, budget);
        found.add(series);
        return series;
    }
}
