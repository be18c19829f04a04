package io.catamount.server.internal.catpages;

import io.catamount.consumer.report.ReportQuery;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this server received and refused, by domain and minute. */
final class StatePage implements Page {
    private static final double SECONDS_A_MINUTE = 60;

    @Override
    public Element report(Visit visit) {
        ReportQuery query = visit.queryAllDomains(Map.of(), "domain");
        Rows domains = visit.rows("state", query);
        Rows minutes = visit.minutes("state", query);
        Function<Row, Rows> minutesOf = minutes.matching("domain");
        Function<Row, Rows> hostsOf = visit.rows("state", visit.queryAllDomains(Map.of(), "domain", "host"))
                .matching("domain");
        Map<Integer, Long> treesByMinute = minutes.list().stream()
                .collect(Collectors.groupingBy(Row::minute, Collectors.summingLong(row -> row.count("trees"))));
        Element machine = figures(new Element().with("ip", visit.serverAddress), domains)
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
                        domains.map(row -> counts(new Element().with("name", row.key("domain")), row)
                                .with("avg", 0.0)
                                .texts("ips", "ip", hostsOf.apply(row).keys("host"))
                                .children(
                                        "details",
                                        "detail",
                                        minutesOf
                                                .apply(row)
                                                .map(minute -> counts(
                                                        new Element().with("id", visit.range.startOf(minute.minute())),
                                                        minute)))))
                .children(
                        "messages",
                        "message",
                        minutes.each(
                                row -> visit.range.startOf(row.minute()),
                                (start, rows) -> figures(
                                        new Element().with("id", start).with("time", visit.range.show(start)), rows)));
        return visit.report().children("machines", "machine", Stream.of(machine));
    }

    private static Element counts(Element element, Row row) {
        return element.with("total", row.count("trees") + row.count("refused"))
                .with("totalLoss", row.count("refused"))
                .with("size", 0.0);
    }

    private static Element figures(Element element, Rows rows) {
        return element.with("total", rows.sum("trees") + rows.sum("refused"))
                .with("totalLoss", rows.sum("refused"))
                .with("dump", rows.sum("trees"))
                .with("networkTimeError", rows.sum("networkTimeError"))
                .with("delaySum", delaySum(rows), 1)
                .with("delayCount", rows.sum("trees"))
                .with("size", 0.0)
                .withZeros("dumpLoss", "pigeonTimeError", "blockTotal", "blockLoss", "blockTime");
    }

    private static double delaySum(Rows rows) {
        return rows.list().stream()
                .mapToDouble(row -> row.number("meanDelayMs") * row.number("trees"))
                .sum();
    }
}
