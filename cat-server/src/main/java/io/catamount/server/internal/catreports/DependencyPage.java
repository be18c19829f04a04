package io.catamount.server.internal.catreports;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** For each minute, a domain's own totals and its edges to services, databases and caches. */
final class DependencyPage implements CatReportPage {
    private static final Pattern INDEXED = Pattern.compile("URL|SQL|(Pigeon)?(Call|Service)|Cache\\..*");

    @Override
    public CatElement report(CatPageRequest request) {
        request.refuseHistory();
        CatRows all = request.minutes(
                        "transaction",
                        request.query(Map.of(), "type"),
                        row -> INDEXED.matcher(row.key("type")).matches())
                .and(request.minutes("top", request.query(Map.of(), "domain"), row -> row.count("errors") > 0))
                .and(request.minutes("dependency", request.query(Map.of(), "kind", "caller", "callee")));
        return request.report()
                .children(
                        "segments",
                        "segment",
                        all.each(
                                CatRow::minute,
                                (minute, rows) -> new CatElement()
                                        .with("id", minute)
                                        .children(
                                                "indexs",
                                                "index",
                                                rows.where(row -> !row.has("kind"))
                                                        .map(DependencyPage::index))
                                        .children(
                                                "dependencies",
                                                "dependency",
                                                rows.list().stream().flatMap(row -> edges(row, request.domain())))));
    }

    private static CatElement index(CatRow row) {
        boolean errors = row.has("errors");
        return new CatElement()
                .with("name", errors ? "Exception" : row.key("type"))
                .with("total-count", row.count(errors ? "errors" : "count"))
                .with("error-count", row.count(errors ? "errors" : "failures"))
                .with("sum", errors ? 0 : row.number("sumMs"), 2)
                .with("avg", errors ? 0 : row.meanMs(), 2);
    }

    /** CAT has no edges to queues or bare addresses. A service that calls itself has one each way. */
    private static Stream<CatElement> edges(CatRow row, String domain) {
        String caller = row.key("caller");
        String callee = row.key("callee");
        return switch (row.key("kind")) {
            case "database" -> Stream.of(edge("Database", callee, row));
            case "cache" -> Stream.of(edge("Cache", "Cache." + callee, row));
            case "service" ->
                Stream.concat(
                        Stream.ofNullable(caller.equals(domain) ? edge("PigeonCall", callee, row) : null),
                        Stream.ofNullable(callee.equals(domain) ? edge("PigeonService", caller, row) : null));
            default -> Stream.of();
        };
    }

    private static CatElement edge(String type, String target, CatRow row) {
        return new CatElement()
                .with("type", type)
                .with("target", target)
                .keyedBy(type + ":" + target)
                .with("total-count", row.count("count"))
                .with("avg", row.meanMs(), 2)
                .with("error-count", row.count("failures"))
                .with("key", type + ":" + target)
                .with("sum", row.number("sumMs"), 2);
    }
}
