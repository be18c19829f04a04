package io.catamount.server.internal.prometheus;

import static io.catamount.server.internal.prometheus.ReportMetrics.BOUND_LABEL;
import static io.catamount.server.internal.prometheus.ReportMetrics.NAME_LABEL;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.prometheus.ReportMetrics.Metric;
import io.catamount.server.internal.prometheus.schema.Query;
import io.catamount.server.internal.prometheus.schema.TimeSeries;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Answers one query. It picks the metrics and the caller's services by the matchers before it reads any report, as Prometheus
 * also sends every query for its own metrics. For one thread.
 */
final class SeriesFinder {
    private static final String INFO = ReportMetrics.PREFIX + "service_info";
    private static final String CAVEAT = ReportMetrics.PREFIX + "caveat";
    private static final String REASON_LABEL = "reason";
    private static final Set<String> COMMON_LABELS =
            Set.of(NAME_LABEL, BOUND_LABEL, "domain", "environment", "namespace");

    private final ServiceReports reports;
    private final HistoryImporter importer;
    private final Query query;
    private final ReadTimeline.Kept kept;
    private final ReadBudget budget;
    private final LabelSelector selector;
    private @Nullable List<ServiceKey> services;

    SeriesFinder(
            ServiceReports reports, HistoryImporter importer, Query query, ReadTimeline.Kept kept, ReadBudget budget) {
        this.reports = reports;
        this.importer = importer;
        this.query = query;
        this.kept = kept;
        this.budget = budget;
        selector = new LabelSelector(query.getMatchersList());
    }

    void find(Consumer<TimeSeries> found) {
        for (ReportMetrics grouping : ReportMetrics.ALL) {
            budget.checkTime();
            List<Metric> wanted = grouping.metrics().stream()
                    .filter(metric -> selector.accepts(metric.labels()))
                    .toList();
            if (!wanted.isEmpty() && needsOnly(grouping::hasLabel)) {
                ReportMetrics narrowed = new ReportMetrics(grouping.report(), grouping.dimensions(), wanted);
                forEachService(
                        narrowed.isOnlyRising(), (service, timeline) -> rows(narrowed, service, timeline), found);
            }
        }
        if (selector.accepts(Map.of(NAME_LABEL, INFO, BOUND_LABEL, "")) && needsOnly(label -> false)) {
            forEachService(false, this::info, found);
        }
        if (selector.accepts(Map.of(NAME_LABEL, CAVEAT, BOUND_LABEL, "")) && needsOnly(REASON_LABEL::equals)) {
            forEachService(false, this::caveats, found);
        }
    }

    /** Whether the matchers accept a series that has no labels but these and the common ones. */
    private boolean needsOnly(Predicate<String> labels) {
        return selector.labels().stream()
                .allMatch(label -> COMMON_LABELS.contains(label) || labels.test(label) || selector.accepts(label, ""));
    }

    private void forEachService(
            boolean onlyRising,
            BiFunction<ServiceKey, ReadTimeline, Collection<SeriesSamples>> read,
            Consumer<TimeSeries> found) {
        ReadTimeline timeline = ReadTimeline.of(query, kept, onlyRising);
        if (timeline.size() < 2) {
            return;
        }
        if (services == null) {
            services = reports.services().all().stream()
                    .filter(service -> {
                        budget.checkTime();
                        return !service.isAll() && selector.accepts(labelsOf(service));
                    })
                    .toList();
        }
        for (ServiceKey service : services) {
            read.apply(service, timeline).stream()
                    .map(SeriesSamples::toTimeSeries)
                    .filter(series -> series.getSamplesCount() > 0)
                    .forEach(found);
        }
    }

    /** The engine's reports leave a service's past under its earlier labels, where it is summed once. */
    private Collection<SeriesSamples> rows(ReportMetrics grouping, ServiceKey service, ReadTimeline byTheMinute) {
        ReadTimeline timeline = ReadTimeline.of(
                query,
                kept.withoutMinutesIn(hoursWithoutMinutes(grouping, service, byTheMinute)),
                grouping.isOnlyRising());
        return timeline.size() < 2
                ? List.of()
                : new SeriesReader(reports.engine(), grouping, selector, timeline, budget)
                        .read(service, labelsOf(service));
    }

    /** An hour that was imported without its minutes is one step. */
    private LongPredicate hoursWithoutMinutes(ReportMetrics grouping, ServiceKey service, ReadTimeline timeline) {
        budget.checkTime();
        Map<String, String> filters = new HashMap<>();
        grouping.dimensions()
                .forEach(dimension -> selector.required(dimension).ifPresent(value -> filters.put(dimension, value)));
        return importer.hoursWithoutMinutes(
                grouping.report(),
                new ReportQuery(
                        service.toString(), timeline.millis(0), timeline.millis(timeline.size() - 1) + 1, filters));
    }

    private Collection<SeriesSamples> info(ServiceKey service, ReadTimeline timeline) {
        SeriesSamples info = gauge(service, Map.of(NAME_LABEL, INFO), 1, timeline);
        for (int index = 1; index < timeline.size(); index++) {
            info.put(index, 1);
        }
        return List.of(info);
    }

    /** The protocol has no place for an answer's completeness, so that of the transaction report is a metric, hour by hour. */
    private Collection<SeriesSamples> caveats(ServiceKey service, ReadTimeline timeline) {
        Map<String, SeriesSamples> byReason = new TreeMap<>();
        for (int done = 0; done < timeline.size() - 1; ) {
            budget.checkTime();
            int first = done + 1;
            done = Math.min(timeline.size() - 1, timeline.indexOf(Resolution.HOUR.ceil(timeline.millis(first))));
            ReportQuery hour =
                    new ReportQuery(service.toString(), timeline.millis(first - 1), timeline.millis(done), Map.of());
            for (String reason : reasonsOf(hour)) {
                if (selector.accepts(REASON_LABEL, reason)) {
                    SeriesSamples series = byReason.computeIfAbsent(
                            reason,
                            absent ->
                                    gauge(service, Map.of(NAME_LABEL, CAVEAT, REASON_LABEL, reason), first, timeline));
                    for (int index = first; index <= done; index++) {
                        series.put(index, 1);
                    }
                }
            }
        }
        return byReason.values();
    }

    private List<String> reasonsOf(ReportQuery hour) {
        Set<Caveat.Reason> reasons = EnumSet.noneOf(Caveat.Reason.class);
        reports.query("transaction", hour).caveats().forEach(caveat -> reasons.add(caveat.reason()));
        reasons.remove(Caveat.Reason.UNLABELLED_PAST);
        // CAT does not tell which transactions were requests, so an imported hour lacks those metrics among others.
        if (reasons.contains(Caveat.Reason.IMPORTED)) {
            reasons.add(Caveat.Reason.NOT_IMPORTED);
        }
        return reasons.stream().map(Caveat.Reason::label).toList();
    }

    private SeriesSamples gauge(ServiceKey service, Map<String, String> own, int index, ReadTimeline timeline) {
        Map<String, String> labels = new HashMap<>(labelsOf(service));
        labels.putAll(own);
        return new SeriesSamples(labels, false, index, timeline, budget);
    }

    private static Map<String, String> labelsOf(ServiceKey service) {
        return Map.of("domain", service.name(), "environment", service.environment(), "namespace", service.namespace());
    }
}
