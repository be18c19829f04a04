package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one query about one domain, from what is stored and what is unsaved.  The caller checks that no checkpoint came between. */
public final class ReportReader<C extends Cell<C>> {
    private final StoredReport<C> report;
    private final ReportQuery query;

    private final ReportCache cache;
    private final UnsavedChanges<C> unsaved;

    /** The query's own, and then its former ones. */
    private final List<DomainData<C>> domains = new ArrayList<>();

    private final RetentionWatermarks watermarks;
    private final long nowMillis;
    private final Map<String, Predicate<String>> filters = new HashMap<>();
    private final ImportedRange<C> imported;
    private boolean withoutStore;

    public ReportReader(
            StoredReport<C> report,
            ReportCache cache,
            ReportQuery query,
            UnsavedChanges<C> unsaved,
            RetentionWatermarks watermarks,
            long nowMillis) {
        this.report = report;
        this.query = query;
        this.watermarks = watermarks;
        this.nowMillis = nowMillis;
        this.cache = cache;
        this.unsaved = unsaved;
        query.filters()
                .forEach((name, value) ->
                        filters.put(dimension(name).name(), new Projection.Is(KeyLength.shorten(value))));
        query.conditions()
                .forEach((name, condition) -> filters.put(dimension(name).name(), condition));
        imported = new ImportedRange<>(report, filters);
    }

    private void openDomains(Projection projection, long fromMillis, long toMillis) {
        for (String domain : domainsOf(query)) {
            long untilMillis = domains.isEmpty() ? Long.MAX_VALUE : query.formerUntilMillis();
            domains.add(open(domain, projection, fromMillis, toMillis, untilMillis));
        }
    }

    private DomainData<C> open(String domain, Projection projection, long fromMillis, long toMillis, long untilMillis) {
        ChangeScope scope = new ChangeScope(domain, fromMillis, toMillis);
        return new DomainData<>(
                new StoredRanges<>(report, cache, scope, withoutStore),
                new UnsavedSnapshot<>(unsaved, scope, report.shape, projection),
                untilMillis);
    }

    /** The domains that the query reads, as they are filed. Its own comes first. */
    public static List<String> domainsOf(ReportQuery query) {
        return Stream.concat(Stream.of(query.domain()), query.formerDomains().stream())
                .map(KeyLength::shorten)
                .toList();
    }

    public ReportReader<C> leavingOutTheStore() {
        withoutStore = true;
        return this;
    }

    public ReportResult answer() {
        findImportedHours();
        Projection projection = new Projection(filters, grouping(query.by()));

        RangeSums<C> sums = sums(projection);
        MinuteVisitor visitor = query.visitor();
        boolean asAsked = visitor != null || query.fromMillis() == query.toMillis();
        long from = asAsked ? query.fromMillis() : sums.plan.floor(query.fromMillis());
        long to = asAsked ? query.toMillis() : sums.plan.ceil(query.toMillis());
        openDomains(projection, from, to);
        List<String> by = projection.by().stream().map(Dimension::name).toList();
        Set<Caveat> caveats = new LinkedHashSet<>();
        boolean widened = from != query.fromMillis() || to != query.toMillis();
        if (widened) {
            caveats.add(sums.plan.widened("Widened to whole hours"));
        }

        if (visitor != null) {
            visitMinutes(sums, from, to, visitor, caveats);
            caveats.addAll(gaps(new ReportNode<>(), from));
            return new ReportResult(from, to, by, List.of(), Map.of(), List.of(), List.copyOf(caveats));
        }
        ReportNode<C> table = sumWhereStored(sums, from, to);
        C total = report.shape.newCell();
        table.forEachCell(total::merge);
        List<ProjectedRow<C>> leaves = ProjectedRow.of(table);
        List<Map<String, @Nullable Object>> rows =
                leaves.stream().map(leaf -> row(leaf, projection, from, to)).toList();
        Map<String, @Nullable Object> totalRow = new LinkedHashMap<>();
        describe(total, totalRow, from, to);

        List<Map<String, @Nullable Object>> series = List.of();
        Step step = query.step();
        if (step != null) {
            RangeSums<C> ofTotal = sums(new Projection(filters, List.of()));
            // The total alone may be kept more finely, but its points must add up to it and line up with the rows'.
            QueryPlan plan = widened || query.wantsSeriesForRows() ? sums.plan : ofTotal.plan;
            series = requireNonNull(
                    series(step, plan, ofTotal, List.of(List.of()), caveats).get(List.<String>of()));
            if (query.wantsSeriesForRows()) {
                var points = series(
                        step,
                        plan,
                        sums(projection),
                        leaves.stream().map(ProjectedRow::key).toList(),
                        caveats);
                for (int i = 0; i < rows.size(); i++) {
                    rows.get(i).put("series", points.get(leaves.get(i).key()));
                }
            }
        }
        caveats.addAll(total.caveats());
        if (sums.hasPast) {
            caveats.add(
                    new Caveat(
                            Caveat.Reason.UNLABELLED_PAST,
                            "Calls before " + Instant.ofEpochMilli(sums.plan.ceil(query.formerUntilMillis()))
                                    + " are from before the service named its environment or namespace. They include those of any other service of that name."));
        }
        caveats.addAll(gaps(table, from));
        return new ReportResult(from, to, by, rows, totalRow, series, List.copyOf(caveats));
    }

    private void findImportedHours() {
        long from = Resolution.HOUR.floor(query.fromMillis());
        // Only hours that are over are imported, which spares the questions about this one a read of the store.
        long to = Math.min(Resolution.HOUR.ceil(query.toMillis()), Resolution.HOUR.floor(nowMillis));
        if (!withoutStore && from < to && query.fromMillis() < query.toMillis()) {
            domainsOf(query).forEach(domain -> imported.include(domain, from, to));
        }
    }

    private boolean hasCalls(Projection filtered, long fromMillis, long toMillis) {
        List<DomainData<C>> whole = domainsOf(query).stream()
                .map(domain -> open(domain, filtered, fromMillis, toMillis, toMillis))
                .toList();
        QueryPlan plan = new QueryPlan(report.views, filtered, watermarks, fromMillis, hour -> false);
        return new RangeSums<>(report, whole, filtered, query::nameOf, plan).sum(fromMillis, toMillis).cell != null;
    }

    private void visitMinutes(RangeSums<C> sums, long from, long to, MinuteVisitor visitor, Set<Caveat> caveats) {
        long minute = Resolution.MINUTE.millis();
        for (long at = from; at < to; at += minute) {
            Caveat unavailable = sums.plan.whyUnavailable(at);
            if (unavailable != null) {
                caveats.add(unavailable);
                visitor.unavailable(at);
                continue;
            }
            ReportNode<C> table = sums.sum(at, at + minute);
            if (table.isMarked()) {
                visitor.capped(at);
            }
            for (ProjectedRow<C> row : ProjectedRow.of(table)) {
                visitor.row(
                        at,
                        row.key(),
                        inDetail -> {
                            Map<String, @Nullable Object> fields = new HashMap<>();
                            row.cell().describe(fields, (double) minute / 1_000);
                            if (inDetail) {
                                row.cell().describeInDetail(fields);
                            }
                            return fields;
                        },
                        row.lowerBound());
            }
        }
    }

    /** The query must be of one hour. */
    public void linkedTraces(Consumer<String> ids) {
        Projection everything = new Projection(Map.of(), report.shape.dimensions());
        openDomains(everything, query.fromMillis(), query.toMillis());
        sums(everything).sum(query.fromMillis(), query.toMillis()).forEachCell(cell -> cell.linkedTraces(ids));
    }

    private RangeSums<C> sums(Projection projection) {
        return new RangeSums<>(
                report,
                domains,
                projection,
                query::nameOf,
                new QueryPlan(report.views, projection, watermarks, query.fromMillis(), imported::lacksMinutes));
    }

    private ReportNode<C> sumWhereStored(RangeSums<C> sums, long from, long to) {
        long today = Resolution.DAY.floor(nowMillis);
        return sums.sum(
                Math.max(from, today - RetentionPolicy.LONGEST_MILLIS),
                Math.min(to, today + RetentionPolicy.LONGEST_MILLIS));
    }

    private Map<List<String>, List<Map<String, @Nullable Object>>> series(
            Step step, QueryPlan plan, RangeSums<C> sums, List<List<String>> keys, Set<Caveat> caveats) {
        StepSeries<C> series = new StepSeries<>(
                query,
                step,
                plan,
                sums,
                (cell, point, from, to) ->
                        (cell == null ? report.shape.newCell() : cell).describe(point, secondsSoFar(from, to)));
        caveats.addAll(series.caveats());
        return series.pointsOf(keys);
    }

    private Map<String, @Nullable Object> row(ProjectedRow<C> leaf, Projection projection, long from, long to) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (Dimension dimension : report.shape.dimensions()) {
            int place = projection.by().indexOf(dimension);
            row.put(dimension.name(), place >= 0 ? leaf.key().get(place) : filterOn(dimension));
        }
        describe(leaf.cell(), row, from, to);
        if (leaf.overflow() || leaf.lowerBound()) {
            row.put(leaf.overflow() ? "overflow" : "lowerBound", true);
        }
        return row;
    }

    private @Nullable String filterOn(Dimension dimension) {
        String value = query.filters().get(dimension.name());
        return value == null ? null : KeyLength.shorten(value);
    }

    private void describe(C cell, Map<String, @Nullable Object> row, long from, long to) {
        cell.describe(row, secondsSoFar(from, to));
        if (query.isDetailed()) {
            cell.describeInDetail(row);
        }
    }

    private List<Caveat> gaps(ReportNode<C> table, long fromMillis) {
        List<Caveat> caveats = new ArrayList<>(imported.caveats(this::hasCalls));
        if (table.isMarked()) {
            caveats.add(new Caveat(
                    Caveat.Reason.CAPPED,
                    "There were more keys than the cap allows. The rest are counted under " + ReportLimits.OVERFLOW
                            + ", and a row marked lowerBound may have more calls there."));
        }
        domains.stream()
                .flatMap(domain -> domain.stored().damagedMillis().stream())
                .min(Long::compare)
                .ifPresent(first -> caveats.add(new Caveat(
                        Caveat.Reason.DAMAGED_REPORT,
                        "Stored counts are damaged and left out, first at " + Instant.ofEpochMilli(first) + ".")));
        if (fromMillis < watermarks.of(Resolution.HOUR)) {
            caveats.add(new Caveat(
                    Caveat.Reason.EXPIRED,
                    "Reports before " + Instant.ofEpochMilli(watermarks.of(Resolution.HOUR)) + " are no longer kept."));
        }
        return caveats;
    }

    /** A rate is over the part of the range that has passed. */
    private double secondsSoFar(long fromMillis, long toMillis) {
        long end = nowMillis > fromMillis ? Math.min(toMillis, nowMillis) : toMillis;
        return Math.max(1, (double) (end - fromMillis) / 1_000);
    }

    private List<Dimension> grouping(List<String> asked) {
        List<Dimension> all = report.shape.dimensions();
        if (!asked.isEmpty()) {
            return all.stream()
                    .filter(asked.stream().map(this::dimension).toList()::contains)
                    .toList();
        }
        if (!report.shape.rows().isEmpty()) {
            return report.shape.rows();
        }
        int level = 0;
        while (level < all.size() - report.shape.optionalDimensions().size() - 2
                && query.filters().containsKey(all.get(level).name())) {
            level++;
        }
        return List.of(all.get(level));
    }

    private Dimension dimension(String name) {
        return report.shape.dimensions().stream()
                .filter(dimension -> dimension.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadQueryException("the " + report.analyzer + " report has no \"" + name
                        + "\"; it has " + String.join(", ", report.hours().names())));
    }
}
