package io.catamount.server.internal.catpages;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the requests of each name cost. Times are microseconds. */
final class MatrixPage implements Page {
    private static final List<String> KINDS = List.of("Call", "SQL", "Cache");

    @Override
    public Element report(Visit visit) {
        Rows requests = visit.rows("matrix", visit.query(visit.atIp("host", Map.of()), "type", "name"));
        return visit.report().children("matrixs", "matrix", requests.map(MatrixPage::matrix));
    }

    private static Element matrix(Row row) {
        return new Element()
                .with("type", row.key("type"))
                .with("name", row.key("name"))
                .keyedBy(row.key("name"))
                .with("count", row.count("count"))
                .with("totalTime", micros(row.number("meanMs") * row.number("count")))
                .with("url", row.text("costliestTraceId"))
                .children("ratios", "ratio", KINDS.stream().map(kind -> ratio(kind, row)));
    }

    private static Element ratio(String kind, Row row) {
        Row cost = row.part(kind.toLowerCase(Locale.ROOT));
        return new Element()
                .with("type", kind)
                .with("min", cost.count("min"))
                .with("max", cost.count("max"))
                .with("totalCount", cost.count("count"))
                .with("totalTime", micros(cost.number("sumMs")))
                .with("url", row.text("costliestTraceId"));
    }

    private static long micros(double millis) {
        return Math.round(millis * 1_000);
    }
}
