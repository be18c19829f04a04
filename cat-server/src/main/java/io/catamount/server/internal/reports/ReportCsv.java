package io.catamount.server.internal.reports;

import io.catamount.consumer.report.ReportResult;
import io.catamount.server.internal.web.Completeness;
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
    private static final Set<String> TIMES = Set.of("time", "firstSeen", "firstInRange", "historyFrom", "lastSeen");

    private final ReportRequest request;
    private final ReportAnswer answer;
    private final String completeness;
    private final @Nullable String earlierCompleteness;
    private final CsvTable csv = new CsvTable();

    ReportCsv(ReportRequest request, ReportAnswer answer) {
        this.request = request;
        this.answer = answer;
        this.completeness = Completeness.of(answer.current.caveats()).inBrief();
        this.earlierCompleteness = answer.earlier == null
                ? null
                : Completeness.of(answer.earlier.caveats()).inBrief();
    }

    Response reply() {
        ReportResult earlier = answer.earlier;
        if (request.query().step() == null) {
            // The total has every nested field, which the first row may lack, and is there even when no row is.
            Map<String, @Nullable Object> total = new LinkedHashMap<>();
            keyColumns().forEach(dimension -> total.put(dimension, null));
            total.putAll(answer.current.total());
            csv.addColumns(line(total, earlier == null ? null : earlier.total()));
            answer.rows.forEach(row -> csv.add(line(row, row.get(ReportAnswer.EARLIER))));
        } else if (request.query().wantsSeriesForRows()) {
            for (Map<String, @Nullable Object> row : answer.rows) {
                Map<String, @Nullable Object> key = new LinkedHashMap<>();
                keyColumns().forEach(dimension -> key.put(dimension, row.get(dimension)));
                addPoints(key, pointsOf(row), pointsOf(row.get(ReportAnswer.EARLIER)));
            }
        } else {
            addPoints(Map.of(), answer.current.series(), earlier == null ? List.of() : earlier.series());
        }
        csv.addColumns(line(Map.of(), null));
        Response body = Response.of("text/csv; charset=utf-8; header=present", csv.toBytes());
        return response -> {
            response.putHeader("Content-Disposition", "attachment; filename=\"" + request.analyzer() + ".csv\"")
                    .putHeader("Catamount-Row-Count", Integer.toString(answer.rowCount))
                    .putHeader("Catamount-Completeness", completeness);
            if (earlierCompleteness != null) {
                response.putHeader("Catamount-Earlier-Completeness", earlierCompleteness);
            }
            return body.prepare(response);
        };
    }

    private List<String> keyColumns() {
        return answer.dimensions.stream()
                .filter(dimension -> answer.current.by().contains(dimension)
                        || request.query().filters().containsKey(dimension))
                .toList();
    }

    private static List<?> pointsOf(@Nullable Object row) {
        return row instanceof Map<?, ?> fields && fields.get(ReportAnswer.SERIES) instanceof List<?> points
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
            boolean summedOver = answer.dimensions.contains(name) && !keys.contains(name);
            if (!summedOver && !name.equals(ReportAnswer.EARLIER)) {
                flatten(name.toString(), value, line);
            }
        });
        line.put("completeness", completeness);
        if (earlierFields != null) {
            flatten(ReportAnswer.EARLIER, earlierFields, line);
        }
        if (earlierCompleteness != null) {
            line.put(ReportAnswer.EARLIER + ".completeness", earlierCompleteness);
        }
        return line;
    }

    private void flatten(String column, @Nullable Object value, Map<String, @Nullable Object> line) {
        if (value instanceof Map<?, ?> nested) {
            nested.forEach((name, inner) -> flatten(column + "." + name, inner, line));
        } else if (value instanceof Long millis && TIMES.contains(column.replace(ReportAnswer.EARLIER + ".", ""))) {
            line.put(
                    column,
                    DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                            Instant.ofEpochMilli(millis).atZone(request.ranges().zone())));
        } else {
            line.put(column, value);
        }
    }
}
