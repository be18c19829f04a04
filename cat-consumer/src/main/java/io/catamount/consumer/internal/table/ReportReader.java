package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.Keys;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.Horizons;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers one query from a stored report and its unsaved changes. The caller keeps checkpoints out meanwhile. */
public final class ReportReader<C extends Cell<C>> {
    private static final int MAX_POINTS = 2_500;

    /** Shows a domain's unsaved changes, each while its task stands still. */
    public interface Unsaved<C> {
        void forEach(String domain, Consumer<Change<C>> action);
    }

    private final StoredReport<C> stored;
    private final Unsaved<C> unsaved;
    private final Horizons horizons;
    private final long nowMillis;
    private final SortedSet<Long> damagedMillis = new TreeSet<>();

    public ReportReader(StoredReport<C> stored, Unsaved<C> unsaved, Horizons horizons, long nowMillis) {
        this.stored = stored;
        this.unsaved = unsaved;
        this.horizons = horizons;
        this.nowMillis = nowMillis;
    }

    public ReportResult query(ReportQuery query) {
        Map<String, String> filters = new HashMap<>();
        query.filters().forEach((name, value) -> filters.put(dimension(name).name(), Keys.shorten(value)));
        Dimension by = query.by() == null ? defaultGrouping(filters) : dimension(query.by());
        Set<String> needed = new HashSet<>(filters.keySet());
        needed.add(by.name());
        QueryPlan plan = QueryPlan.of(stored.views, needed, query.fromMillis(), query.toMillis(), false, horizons);
        List<Caveat> caveats = new ArrayList<>(plan.caveats());
        List<Map<String, @Nullable Object>> series =
                query.step() == null ? List.of() : series(query, filters, query.step(), caveats);

        ReportNode<C> table = new ReportNode<>();
        read(plan, query.domain(), filters, by.name(), (start, slice) -> {
            table.absorb(slice);
            if (table.children().size() > 3 * by.cap().of(stored.limits)) {
                Trimmer.trim(table, List.of(by), stored.limits);
            }
        });
        Trimmer.trim(table, List.of(by), stored.limits);
        C total = stored.shape.newCell().get();
        table.forEachCell(total::merge);
        caveats.addAll(total.caveats());
        if (table.capped
                || table.lowerBound
                || table.children().values().stream().anyMatch(row -> row.lowerBound)) {
            caveats.add(new Caveat(
                    Caveat.Reason.CAPPED,
                    "There were more keys than the cap allows. The rest are counted under " + ReportLimits.OVERFLOW
                            + ", and a row marked lowerBound may have more calls there."));
        }
        if (!damagedMillis.isEmpty()) {
            caveats.add(new Caveat(
                    Caveat.Reason.DAMAGED_REPORT,
                    "Stored counts are damaged and left out, first at " + Instant.ofEpochMilli(damagedMillis.first())
                            + "."));
        }
        if (plan.fromMillis() < horizons.of(Resolution.HOUR)) {
            caveats.add(new Caveat(
                    Caveat.Reason.EXPIRED,
                    "Reports before " + Instant.ofEpochMilli(horizons.of(Resolution.HOUR)) + " are no longer kept."));
        }
        double seconds = secondsSoFar(plan.fromMillis(), plan.toMillis());
        Map<String, @Nullable Object> totalRow = new LinkedHashMap<>();
        total.describe(totalRow, seconds);
        return new ReportResult(
                plan.fromMillis(), plan.toMillis(), rows(table, filters, by, seconds), totalRow, series, caveats);
    }

    public void linkedTraces(String domain, long hourMillis, Consumer<String> ids) {
        QueryPlan.Read hour =
                new QueryPlan.Read(stored.views.get(0), hourMillis, hourMillis + Resolution.HOUR.millis());
        readSlices(hour, domain, (start, slice) -> slice.forEachCell(cell -> cell.linkedTraces(ids)));
    }

    private List<Map<String, @Nullable Object>> rows(
            ReportNode<C> table, Map<String, String> filters, Dimension by, double seconds) {
        List<Map.Entry<String, ReportNode<C>>> entries = table.children().entrySet().stream()
                .filter(entry -> entry.getValue().cell != null)
                .sorted(Comparator.<Map.Entry<String, ReportNode<C>>>comparingLong(
                                entry -> -requireNonNull(entry.getValue().cell).calls())
                        .thenComparing(Map.Entry::getKey))
                .toList();
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Map.Entry<String, ReportNode<C>> entry : entries) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (Dimension dimension : stored.shape.dimensions()) {
                row.put(dimension.name(), dimension.equals(by) ? entry.getKey() : filters.get(dimension.name()));
            }
            requireNonNull(entry.getValue().cell).describe(row, seconds);
            if (table.capped && entry.getKey().equals(ReportLimits.OVERFLOW)) {
                row.put("overflow", true);
            } else if (table.lowerBound || entry.getValue().lowerBound) {
                row.put("lowerBound", true);
            }
            rows.add(row);
        }
        return rows;
    }

    private List<Map<String, @Nullable Object>> series(
            ReportQuery query, Map<String, String> filters, Resolution asked, List<Caveat> caveats) {
        long from = asked.floor(query.fromMillis());
        long to = asked.ceil(query.toMillis());
        if ((to - from) / asked.millis() > MAX_POINTS) {
            throw new BadQueryException("a series has at most " + MAX_POINTS + " points, and this one would have "
                    + (to - from) / asked.millis() + "; shorten the range or lengthen the step");
        }
        boolean byMinute = asked == Resolution.MINUTE;
        QueryPlan plan = byMinute
                ? QueryPlan.of(stored.views, filters.keySet(), from, to, true, horizons)
                : QueryPlan.of(stored.views, filters.keySet(), query.fromMillis(), query.toMillis(), false, horizons);
        plan.caveats().stream().filter(caveat -> !caveats.contains(caveat)).forEach(caveats::add);
        Resolution step = plan.caveats().isEmpty() ? asked : Resolution.HOUR;
        Map<Long, ReportNode<C>> points = new HashMap<>();
        read(
                plan,
                query.domain(),
                filters,
                null,
                (start, slice) -> points.computeIfAbsent(step.floor(start), time -> new ReportNode<>())
                        .absorb(slice));
        List<Map<String, @Nullable Object>> series = new ArrayList<>();
        for (long time = step.floor(plan.fromMillis()); time < plan.toMillis(); time += step.millis()) {
            ReportNode<C> node = points.getOrDefault(time, new ReportNode<>());
            long start = Math.max(time, plan.fromMillis());
            Map<String, @Nullable Object> point = new LinkedHashMap<>();
            point.put("time", start);
            C cell = node.cell == null ? stored.shape.newCell().get() : node.cell;
            cell.describe(point, secondsSoFar(start, Math.min(time + step.millis(), plan.toMillis())));
            if (node.lowerBound) {
                point.put("lowerBound", true);
            }
            series.add(point);
        }
        return series;
    }

    private void read(
            QueryPlan plan,
            String domain,
            Map<String, String> filters,
            @Nullable String by,
            BiConsumer<Long, ReportNode<C>> visitor) {
        for (QueryPlan.Read read : plan.reads()) {
            Projection projection = new Projection(read.view(), filters, by);
            readSlices(read, domain, (start, slice) -> visitor.accept(start, projection.apply(slice)));
        }
    }

    private void readSlices(QueryPlan.Read read, String domain, BiConsumer<Long, ReportNode<C>> visitor) {
        String key = Keys.shorten(domain);
        stored.read(read.view(), key, read.fromMillis(), read.toMillis(), (start, slice) -> {
            if (slice == null) {
                damagedMillis.add(start);
            } else {
                visitor.accept(start, slice);
            }
        });
        Slices<C> recent = new Slices<>(stored.shape, read.view());
        unsaved.forEach(key, change -> {
            if (change.minuteMillis() >= read.fromMillis() && change.minuteMillis() < read.toMillis()) {
                recent.add(change);
            }
        });
        recent.byStart().forEach(visitor);
    }

    /** A rate is over the part of the range that has passed. */
    private double secondsSoFar(long fromMillis, long toMillis) {
        long end = nowMillis > fromMillis ? Math.min(toMillis, nowMillis) : toMillis;
        return Math.max(1, (double) (end - fromMillis) / 1_000);
    }

    private Dimension defaultGrouping(Map<String, String> filters) {
        List<Dimension> subject = stored.shape.subject();
        return subject.stream()
                .filter(dimension -> !filters.containsKey(dimension.name()))
                .findFirst()
                .orElse(subject.isEmpty() ? Dimension.HOST : subject.get(subject.size() - 1));
    }

    private Dimension dimension(String name) {
        return stored.shape.dimensions().stream()
                .filter(dimension -> dimension.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadQueryException("the " + stored.analyzer + " report has no \"" + name
                        + "\"; it has " + String.join(", ", stored.views.get(0).names())));
    }
}
