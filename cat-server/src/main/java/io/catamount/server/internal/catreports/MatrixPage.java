package io.catamount.server.internal.catreports;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the requests of each name cost. Times are microseconds. */
final class MatrixPage implements CatReportPage {
    private static final List<String> KINDS = List.of("Call", "SQL", "Cache");

    @Override
    public CatElement report(CatPageRequest request) {
        CatRows requests = request.rows("matrix", request.query(request.atIp("host", Map.of()), "type", "name"));
        return request.report().children("matrixs", "matrix", requests.map(MatrixPage::matrix));
    }

    private static CatElement matrix(CatRow row) {
        return new CatElement()
                .with("type", row.key("type"))
                .with("name", row.key("name"))
                .keyedBy(row.key("name"))
                .with("count", row.count("count"))
                .with("totalTime", micros(row.number("meanMs") * row.number("count")))
                .with("url", row.text("costliestTraceId"))
                .children("ratios", "ratio", KINDS.stream().map(kind -> ratio(kind, row)));
    }

    private static CatElement ratio(String kind, CatRow row) {
        CatRow cost = row.part(kind.toLowerCase(Locale.ROOT));
        return new CatElement()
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
