package io.catamount.server.internal.explore;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.explore.Exploration;
import io.catamount.server.internal.web.CsvTable;
import io.catamount.server.internal.web.Response;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An exploration as one table: a line for each row, for each point of the total's series, or for each point of each row. */
final class ExploreCsv {
    private final CsvTable csv = new CsvTable();
    private final Exploration answer;
    private final SelectionRequest request;

    ExploreCsv(Exploration answer, SelectionRequest request) {
        this.answer = answer;
        this.request = request;
    }

    Response response(boolean seriesInRows) {
        if (answer.series().isEmpty()) {
            Map<String, @Nullable String> noKey = new LinkedHashMap<>();
            answer.by().forEach(key -> noKey.put(key, null));
            csv.addColumns(line(noKey, null, answer.total()));
            answer.rows().forEach(row -> csv.add(line(row.key(), null, row.figures())));
        } else if (seriesInRows) {
            answer.rows()
                    .forEach(row ->
                            row.series().forEach(point -> csv.add(line(row.key(), point.time(), point.figures()))));
        } else {
            answer.series().forEach(point -> csv.add(line(Map.of(), point.time(), point.figures())));
        }
        return csv.toResponse("explore")
                .withHeader(Completeness.HEADER, answer.range().completeness().inBrief());
    }

    private Map<String, @Nullable Object> line(
            Map<String, ? extends @Nullable String> key, @Nullable Long time, Exploration.SpanFigures figures) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        // A key may be called count too.
        key.forEach((name, value) -> line.put("key." + name, value));
        if (time != null) {
            line.put(
                    "time",
                    DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                            Instant.ofEpochMilli(time).atZone(request.zone())));
        }
        line.put("count", figures.count());
        line.put("failures", figures.failures());
        line.put("meanMs", figures.meanMs());
        line.put("p50Ms", figures.p50Ms());
        line.put("p95Ms", figures.p95Ms());
        line.put("p99Ms", figures.p99Ms());
        line.put("maxMs", figures.maxMs());
        line.putAll(request.scope().key().labels());
        line.put("completeness", answer.range().completeness().inBrief());
        return line;
    }
}
