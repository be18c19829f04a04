package io.catamount.server.internal.catreports;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The last reading of each minute, by host, group and name. */
final class HeartbeatPage implements CatReportPage {
    /** The server's own groups, which no client sent. */
    private static final String COMMON = "(common)";

    private static final String INFO = "(info)";

    @Override
    public CatElement report(CatPageRequest request) {
        request.refuseHistory();
        List<String> hosts = request.hosts("heartbeat");
        Map<String, String> filters = request.atIp("host", Map.of());
        if (request.op != CatPageRequest.Op.MODEL && !hosts.isEmpty()) {
            filters.putIfAbsent("host", hosts.get(0));
        }
        CatRows readings =
                request.minutes("heartbeat", request.query(filters, "group", "name", "host"), row -> row.has("last"));
        return request.report()
                .texts("ips", "ip", hosts.stream())
                .children(
                        "machines",
                        "machine",
                        readings.each(
                                "host",
                                (host, rows) -> new CatElement()
                                        .with("ip", host)
                                        .children(
                                                "periods",
                                                "period",
                                                rows.each(CatRow::minute, HeartbeatPage::period))));
    }

    private static CatElement period(int minute, CatRows rows) {
        Map<String, Double> common = rows.where(row -> row.key("group").equals(COMMON)).list().stream()
                .collect(Collectors.toMap(row -> row.key("name"), row -> row.number("last")));
        CatRows sent = rows.where(
                row -> !row.key("group").equals(COMMON) && !row.key("group").equals(INFO));
        return new CatElement()
                .with("minute", minute)
                .with("thread-count", common.getOrDefault("threads", 0.0).longValue())
                .withZeros("daemon-count", "total-started-count", "cat-thread-count", "pigeon-thread-count")
                .withZeros("http-thread-count", "new-gc-count", "old-gc-count", "memory-free")
                .with("heap-usage", common.getOrDefault("heapUsedBytes", 0.0).longValue())
                .withZeros("none-heap-usage")
                .with("system-load-average", common.getOrDefault("loadAverage", 0.0), 2)
                .withZeros("cat-message-produced", "cat-message-overflow")
                .with("cat-message-size", 0, 2)
                .children(
                        "extensions",
                        "extension",
                        sent.each(
                                "group",
                                (group, details) -> new CatElement()
                                        .with("id", group)
                                        .children(
                                                "details",
                                                "detail",
                                                details.map(row -> new CatElement()
                                                        .with("id", row.key("name"))
                                                        .with("value", row.number("last"))))));
    }
}
