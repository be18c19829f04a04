package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.ReportQuery;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this server received and refused, by domain and minute. */
final class StatePage implements CatReportPage {
    private static final double SECONDS_A_MINUTE = 60;

    @Override
    public CatElement report(CatPageRequest request) {
        ReportQuery query = request.queryAllDomains(Map.of(), "domain");
        CatRows domains = request.rows("state", query);
        CatRows minutes = request.minutes("state", query);
        Function<CatRow, CatRows> minutesOf = minutes.matching("domain");
        Function<CatRow, CatRows> hostsOf = request.rows("state", request.queryAllDomains(Map.of(), "domain", "host"))
                .matching("domain");
        Map<Integer, Long> treesByMinute = minutes.list().stream()
                .collect(Collectors.groupingBy(CatRow::minute, Collectors.summingLong(row -> row.count("trees"))));
        CatElement machine = figures(new CatElement().with("ip", request.serverAddress), domains)
                .with("maxTps", (double) treesByMinute.values().stream().reduce(0L, Math::max) / SECONDS_A_MINUTE, 1)
                .with(
                        "avgTps",
                        domains.list().stream()
                                .mapToDouble(row -> row.number("perSecond"))
                                .sum(),
                        1)
                .with("delayAvg", delaySum(domains) / (double) Math.max(1, domains.sum("trees")), 1)
                .wrapped(
                        "processDomains",
                        "processDomain",
                        domains.map(row -> counts(new CatElement().with("name", row.key("domain")), row)
                                .with("avg", 0.0)
                                .texts("ips", "ip", hostsOf.apply(row).keys("host"))
                                .children(
                                        "details",
                                        "detail",
                                        minutesOf
                                                .apply(row)
                                                .map(minute -> counts(
                                                        new CatElement()
                                                                .with("id", request.range.startOf(minute.minute())),
                                                        minute)))))
                .children(
                        "messages",
                        "message",
                        minutes.each(
                                row -> request.range.startOf(row.minute()),
                                (start, rows) -> figures(
                                        new CatElement().with("id", start).with("time", request.range.show(start)),
                                        rows)));
        return request.report().children("machines", "machine", Stream.of(machine));
    }

    private static CatElement counts(CatElement element, CatRow row) {
        return element.with("total", row.count("trees") + row.count("refused"))
                .with("totalLoss", row.count("refused"))
                .with("size", 0.0);
    }

    private static CatElement figures(CatElement element, CatRows rows) {
        return element.with("total", rows.sum("trees") + rows.sum("refused"))
                .with("totalLoss", rows.sum("refused"))
                .with("dump", rows.sum("trees"))
                .with("networkTimeError", rows.sum("networkTimeError"))
                .with("delaySum", delaySum(rows), 1)
                .with("delayCount", rows.sum("trees"))
                .with("size", 0.0)
                .withZeros("dumpLoss", "pigeonTimeError", "blockTotal", "blockLoss", "blockTime");
    }

    private static double delaySum(CatRows rows) {
        return rows.list().stream()
                .mapToDouble(row -> row.number("meanDelayMs") * row.number("trees"))
                .sum();
    }
}
