package io.catamount.server.internal.reports;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.business.MetricRows;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryRanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A report's rows for one range, each beside its figures in an earlier range if that was asked for. */
final class ReportRows {
    static final String EARLIER = "earlier";
    static final String SERIES = "series";

    final ReportResult current;
    final @Nullable ReportResult earlier;
    final List<String> dimensions;

    /** Up to the limit. */
    final List<Map<String, @Nullable Object>> rows;

    final int rowCount;

    private final ServiceScope scope;
    private final ReportQuery query;
    private final List<String> trend;

    ReportRows(Reports reports, ReportRequest request) {
        query = request.query();
        scope = request.scope();
        trend = request.trend();
        dimensions = reports.dimensions(request.analyzer());
        current = ask(reports, request.analyzer(), query);
        QueryRanges.Range range = request.ranges().earlier();
        List<Map<String, @Nullable Object>> all = current.rows();
        if (range == null) {
            earlier = null;
        } else {
            // Widening must not put the same hour into both ranges.
            long overlap =
                    range.toMillis() <= query.fromMillis() ? Math.max(0, range.toMillis() - current.fromMillis()) : 0;
            ReportResult before = ask(
                    reports, request.analyzer(), query.over(range.fromMillis() - overlap, range.toMillis() - overlap));
            ReportResult nothing = ask(reports, request.analyzer(), query.over(query.fromMillis(), query.fromMillis()));
            earlier = before;
            all = sideBySide(before, nothing.total());
        }
        rowCount = all.size();
        rows = all.subList(0, Math.min(rowCount, request.limit()));
    }

    /** Two reports have figures that a cell cannot give by itself. */
    private static ReportResult ask(Reports reports, String analyzer, ReportQuery query) {
        return switch (analyzer) {
            case "problem" -> ProblemHistory.query(reports, query);
            case "business" -> MetricRows.query(reports, query);
            default -> reports.query(analyzer, query);
        };
    }

    ReportAnswer<?, ?> answer() {
        return new ReportAnswer<>(
                scope,
                totals(current),
                Optional.ofNullable(earlier).map(this::totals),
                current.by(),
                rowCount,
                trend.isEmpty() ? rows : withTrends());
    }

    private ReportAnswer.Totals<?, ?> totals(ReportResult result) {
        return new ReportAnswer.Totals<>(
                new CoveredRange(result.fromMillis(), result.toMillis(), Completeness.of(result.caveats())),
                result.total(),
                query.step() == null ? Optional.empty() : Optional.of(result.series()));
    }

    private List<Map<String, @Nullable Object>> withTrends() {
        for (String field : trend) {
            if (!current.total().containsKey(field)) {
                throw new ProblemException(
                        400,
                        "trend takes the fields "
                                + String.join(", ", current.total().keySet()) + ", not \"" + field + "\".");
            }
        }
        return rows.stream().map(this::withTrend).toList();
    }

    /** A row's series as one array for each chosen field, which is a small part of its size as points. */
    @SuppressWarnings("unchecked") // Rows, their points and their earlier figures are all such maps.
    private Map<String, @Nullable Object> withTrend(Map<String, @Nullable Object> row) {
        Map<String, @Nullable Object> brief = new LinkedHashMap<>(row);
        List<Map<String, ?>> points = (List<Map<String, ?>>) requireNonNull(brief.remove(SERIES));
        Map<String, List<?>> columns = new LinkedHashMap<>();
        trend.forEach(field -> columns.put(
                field, points.stream().map(point -> point.get(field)).toList()));
        brief.put("trend", columns);
        brief.computeIfPresent(EARLIER, (key, before) -> withTrend((Map<String, @Nullable Object>) before));
        return brief;
    }

    /** The current rows, and then those that are gone. */
    private List<Map<String, @Nullable Object>> sideBySide(ReportResult before, Map<String, @Nullable Object> noCalls) {
        Map<List<?>, Map<String, @Nullable Object>> unmatched = new LinkedHashMap<>();
        before.rows().forEach(row -> unmatched.put(key(row), row));
        Map<String, @Nullable Object> absentBefore = absentFrom(before, noCalls);
        Map<String, @Nullable Object> absentNow = absentFrom(current, noCalls);
        List<Map<String, @Nullable Object>> joined = new ArrayList<>();
        for (Map<String, @Nullable Object> row : current.rows()) {
            Map<String, @Nullable Object> match = unmatched.remove(key(row));
            joined.add(withEarlier(row, match == null ? absentBefore : match));
        }
        for (Map<String, @Nullable Object> gone : unmatched.values()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            dimensions.forEach(dimension -> row.put(dimension, gone.get(dimension)));
            row.putAll(absentNow);
            if (gone.containsKey("overflow")) {
                row.put("overflow", true);
            }
            joined.add(withEarlier(row, gone));
        }
        return joined;
    }

    private List<?> key(Map<String, @Nullable Object> row) {
        return current.by().stream().map(row::get).toList();
    }

    private Map<String, @Nullable Object> withEarlier(
            Map<String, @Nullable Object> row, Map<String, @Nullable Object> before) {
        Map<String, @Nullable Object> figures = new LinkedHashMap<>(before);
        dimensions.forEach(figures::remove);
        Map<String, @Nullable Object> joined = new LinkedHashMap<>(row);
        joined.put(EARLIER, figures);
        return joined;
    }

    /** The figures of a key that has no row in this result. Where keys were folded, it may have had calls even so. */
    private Map<String, @Nullable Object> absentFrom(ReportResult result, Map<String, @Nullable Object> noCalls) {
        Map<String, @Nullable Object> figures = new LinkedHashMap<>(noCalls);
        if (result.caveats().stream().anyMatch(caveat -> caveat.reason() == Caveat.Reason.CAPPED)) {
            figures.put("lowerBound", true);
        }
        if (query.wantsSeriesForRows()) {
            List<Map<String, @Nullable Object>> points = new ArrayList<>();
            for (Map<String, @Nullable Object> ofTotal : result.series()) {
                Map<String, @Nullable Object> point = new LinkedHashMap<>(ofTotal);
                point.replaceAll((field, value) -> field.equals("time") ? value : figures.get(field));
                point.keySet().removeIf(field -> !field.equals("time") && !figures.containsKey(field));
                points.add(point);
            }
            figures.put(SERIES, points);
        }
        return figures;
    }
}
