package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** One database or cache, by its server, caller and operation. */
final class StoragePage implements CatReportPage {
    /** A model names its subject in the place of a domain, as {@code trade-SQL}. */
    @Override
    public CatElement report(CatPageRequest request) {
        int dash = request.domain().lastIndexOf('-');
        return report(
                request,
                request.domain().substring(0, Math.max(0, dash)),
                request.domain().substring(dash + 1));
    }

    @Override
    public CatElement page(CatPageRequest request) {
        return new CatElement()
                .child(
                        "originalReport",
                        report(
                                request,
                                request.parameter("id").orElse("cat"),
                                request.parameter("type").orElse("SQL")));
    }

    private static CatElement report(CatPageRequest request, String name, String type) {
        String kind = switch (type) {
            case "SQL" -> "database";
            case "Cache" -> "cache";
            default -> throw new BadQueryException("a storage's type must be SQL or Cache, not \"" + type + "\"");
        };
        CatRows resources = request.rows("storage", request.queryAllDomains(Map.of("kind", kind), "resource"));
        ReportQuery query =
                request.queryAllDomains(Map.of("kind", kind, "resource", name), "server", "caller", "operation");
        CatRows operations = request.rows("storage", query);
        Predicate<CatRow> wanted = row -> request.wants(row.key("server"));
        Function<CatRow, CatRows> minutesOf =
                request.minutes("storage", query, wanted).matching("server", "caller", "operation");
        return request.range
                .stamp(new CatElement()
                        .with("id", name + "-" + type)
                        .with("name", name)
                        .with("type", type))
                .texts("ids", "id", resources.keys("resource"))
                .texts("ips", "ip", operations.keys("server"))
                .texts("ops", "op", operations.keys("operation"))
                .children(
                        "machines",
                        "machine",
                        operations
                                .where(wanted)
                                .each(
                                        "server",
                                        (server, rows) -> new CatElement()
                                                .with("id", server)
                                                .children(
                                                        "domains",
                                                        "domain",
                                                        rows.each(
                                                                "caller",
                                                                (caller, its) -> domain(caller, its, minutesOf)))));
    }

    private static CatElement domain(String caller, CatRows operations, Function<CatRow, CatRows> minutesOf) {
        return new CatElement()
                .with("id", caller)
                .children(
                        "operations",
                        "operation",
                        operations.map(row -> figures(row.key("operation"), row)
                                .children(
                                        "segments",
                                        "segment",
                                        minutesOf.apply(row).map(minute -> figures(minute.minute(), minute)))));
    }

    private static CatElement figures(Object id, CatRow row) {
        return new CatElement()
                .with("id", id)
                .with("count", row.count("count"))
                .with("avg", row.meanMs(), 1)
                .with("sum", row.number("sumMs"), 1)
                .with("error", row.count("failures"))
                .with("long-count", row.count("slow"));
    }
}
