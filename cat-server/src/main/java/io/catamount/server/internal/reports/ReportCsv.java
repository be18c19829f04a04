package io.catamount.server.internal.reports;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.consumer.report.ReportResult;
import io.catamount.server.internal.web.CsvTable;
import io.catamount.server.internal.web.Response;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A report as one table: a line for each row, for each point of the total's series, or for each point of each row. */
final class ReportCsv {
    static final String ROW_COUNT_HEADER = "Catamount-Row-Count";
    static final String EARLIER_COMPLETENESS_HEADER = "Catamount-Earlier-Completeness";

    private static final Set<String> TIMES = Set.of("time", "firstSeen", "firstInRange", "historyFrom", "lastSeen");

    private final ReportRequest request;
    private final ReportRows report;
    private final String completeness;
    private final @Nullable String earlierCompleteness;
    private final CsvTable csv = new CsvTable();

    ReportCsv(ReportRequest request, ReportRows report) {
        this.request = request;
        this.report = report;
        this.completeness = Completeness.of(report.current.caveats()).inBrief();
        this.earlierCompleteness = report.earlier == null
                ? null
                : Completeness.of(report.earlier.caveats()).inBrief();
    }

    Response response() {
        ReportResult earlier = report.earlier;
        if (request.query().step() == null) {
            // The total has every nested field, which the first row may lack, and is there even when no row is.
            Map<String, @Nullable Object> total = new LinkedHashMap<>();
            keyColumns().forEach(dimension -> total.put(dimension, null));
            total.putAll(report.current.total());
            csv.addColumns(line(total, earlier == null ? null : earlier.total()));
            report.rows.forEach(row -> csv.add(line(row, row.get(ReportRows.EARLIER))));
        } else if (request.query().wantsSeriesForRows()) {
            for (Map<String, @Nullable Object> row : report.rows) {
                Map<String, @Nullable Object> key = new LinkedHashMap<>();
                keyColumns().forEach(dimension -> key.put(dimension, row.get(dimension)));
                addPoints(key, pointsOf(row), pointsOf(row.get(ReportRows.EARLIER)));
            }
        } else {
            addPoints(Map.of(), report.current.series(), earlier == null ? List.of() : earlier.series());
        }
        csv.addColumns(line(Map.of(), null));
        Response body = csv.toResponse(request.analyzer());
        return response -> {
            response.putHeader(ROW_COUNT_HEADER, Integer.toString(report.rowCount))
                    .putHeader(Completeness.HEADER, completeness);
            if (earlierCompleteness != null) {
                response.putHeader(EARLIER_COMPLETENESS_HEADER, earlierCompleteness);
            }
            return body.prepare(response);
        };
    }

    private List<String> keyColumns() {
        return report.dimensions.stream()
                .filter(dimension -> report.current.by().contains(dimension)
                        || request.query().filters().containsKey(dimension))
                .toList();
    }

    private static List<?> pointsOf(@Nullable Object row) {
        return row instanceof Map<?, ?> fields && fields.get(ReportRows.SERIES) instanceof List<?> points
                ? points
                : List.of();
    }

    /** The two series are laid side by side from their starts. */
    private void addPoints(Map<String, ?> key, List<?> points, List<?> earlierPoints) {
        for (int i = 0; i < Math.max(points.size(), earlierPoints.size()); i++) {
            Map<Object, @Nullable Object> fields = new LinkedHashMap<>(key);
            if (i < points.size()) {
                fields.putAll((Map<?, ?>) points.get(i));
            }
            csv.add(line(fields, i < earlierPoints.size() ? earlierPoints.get(i) : null));
        }
    }

    private Map<String, @Nullable Object> line(Map<?, ?> fields, @Nullable Object earlierFields) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        List<String> keys = keyColumns();
        fields.forEach((name, value) -> {
            boolean summedOver = report.dimensions.contains(name) && !keys.contains(name);
            if (!summedOver && !name.equals(ReportRows.EARLIER)) {
                flatten(name.toString(), value, line);
            }
        });
        line.putAll(request.scope().key().labels());
        line.put("completeness", completeness);
        if (earlierFields != null) {
            flatten(ReportRows.EARLIER, earlierFields, line);
        }
        if (earlierCompleteness != null) {
            line.put(ReportRows.EARLIER + ".completeness", earlierCompleteness);
        }
        return line;
    }

    private void flatten(String column, @Nullable Object value, Map<String, @Nullable Object> line) {
        if (value instanceof Map<?, ?> nested) {
            nested.forEach((name, inner) -> flatten(column + "." + name, inner, line));
        } else if (value instanceof Long millis && TIMES.contains(column.replace(ReportRows.EARLIER + ".", ""))) {
            line.put(
                    column,
                    DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                            Instant.ofEpochMilli(millis).atZone(request.ranges().zone())));
        } else {
            line.put(column, value);
        }
    }
}
