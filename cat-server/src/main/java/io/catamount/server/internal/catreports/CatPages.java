package io.catamount.server.internal.catreports;

import io.catamount.common.time.Clock;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Reports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/**
 * CAT's report URLs, answered from our reports. Parameters that mean nothing here are ignored, as old links carry many.
 * One page is built at a time, which bounds their memory.
 */
public final class CatPages {
    private static final Map<String, CatReportPage> PAGES = Map.ofEntries(
            Map.entry("transaction", new CallsPage(true)),
            Map.entry("event", new CallsPage(false)),
            Map.entry("problem", new ProblemPage()),
            Map.entry("heartbeat", new HeartbeatPage()),
            Map.entry("business", new BusinessPage()),
            Map.entry("cross", new CrossPage()),
            Map.entry("matrix", new MatrixPage()),
            Map.entry("dependency", new DependencyPage()),
            Map.entry("state", new StatePage()),
            Map.entry("top", new TopPage()),
            Map.entry("storage", new StoragePage()));
    private static final Set<String> KNOWN_BY_INITIAL = Set.of("transaction", "event", "problem", "heartbeat");

    private final Reports reports;
    private final Clock clock;
    private final ZoneId zone;

    /** A document and how far it can be trusted. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Answer(String contentType, byte[] body, String completeness) {}

    public CatPages(Reports reports, Clock clock, ZoneId zone) {
        this.reports = reports;
        this.clock = clock;
        this.zone = zone;
    }

    /** Each report's name, under the last part of its page's path. */
    public static Map<String, String> reportsByPath() {
        return PAGES.keySet().stream()
                .collect(Collectors.toMap(
                        name -> KNOWN_BY_INITIAL.contains(name) ? name.substring(0, 1) : name, name -> name));
    }

    public synchronized Answer page(String report, Map<String, String> parameters, String serverAddress) {
        String format = parameters.getOrDefault("forceDownload", "");
        if (!format.equals("xml") && !format.equals("json")) {
            throw new BadQueryException(
                    "CAT's pages are served as data only, so add forceDownload=xml or forceDownload=json");
        }
        String op = parameters.getOrDefault("op", "view");
        CatPageRequest.Op wanted = switch (op) {
            case "view" -> CatPageRequest.Op.VIEW;
            case "graphs" -> CatPageRequest.Op.GRAPHS;
            case "history" -> CatPageRequest.Op.HISTORY;
            default -> throw new BadQueryException("op must be view, graphs or history, not \"" + op + "\"");
        };
        CatPageRequest visit = new CatPageRequest(reports, parameters, wanted, clock.millis(), zone, serverAddress);
        CatElement root = marked(named(report).page(visit), visit);
        return format.equals("xml")
                ? answer("text/xml;charset=utf-8", CatXml.page(report, root), visit)
                : answer("application/json;charset=utf-8", CatJson.page(root), visit);
    }

    /** The body is gzipped. */
    public synchronized Answer model(
            String report, String domain, String period, Map<String, String> parameters, String serverAddress) {
        Map<String, String> all = new HashMap<>(parameters);
        all.remove("date");
        all.put("domain", domain);
        all.put(
                "step",
                switch (period) {
                    case "CURRENT" -> "0";
                    case "LAST" -> "-1";
                    default ->
                        throw new BadQueryException("the period must be CURRENT or LAST, not \"" + period + "\"");
                });
        CatPageRequest visit =
                new CatPageRequest(reports, all, CatPageRequest.Op.MODEL, clock.millis(), zone, serverAddress);
        CatElement root = marked(named(report).report(visit), visit);
        return answer("application/xml;charset=utf-8", gzip(CatXml.model(report + "-report", root)), visit);
    }

    private static CatReportPage named(String report) {
        CatReportPage page = PAGES.get(report);
        if (page == null) {
            throw new BadQueryException("CAT has no report named \"" + report + "\"; it has "
                    + String.join(", ", new TreeSet<>(PAGES.keySet())));
        }
        return page;
    }

    /** An exact answer has nothing that CAT's lacks. */
    private static CatElement marked(CatElement root, CatPageRequest visit) {
        return visit.isExact() ? root : root.with("completeness", visit.completeness());
    }

    private static Answer answer(String contentType, byte[] body, CatPageRequest visit) {
        return new Answer(contentType, body, visit.completeness());
    }

    private static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
