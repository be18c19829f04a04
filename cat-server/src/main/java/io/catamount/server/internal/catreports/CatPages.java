package io.catamount.server.internal.catreports;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.server.internal.web.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.GZIPOutputStream;

/**
 * CAT's report URLs, answered from our reports. Parameters that mean nothing here are ignored, as old links carry many.
 * One page is built at a time, which bounds their memory.
 */
final class CatPages {
    private static final Map<String, CatReportPage> PAGES = pagesByReport();
    private static final Set<String> KNOWN_BY_INITIAL = Set.of("transaction", "event", "problem", "heartbeat");

    private final ServiceReports reports;
    private final Clock clock;
    private final ZoneId zone;

    CatPages(ServiceReports reports, Clock clock, ZoneId zone) {
        this.reports = reports;
        this.clock = clock;
        this.zone = zone;
    }

    /** In the order in which the OpenAPI document lists them. */
    private static Map<String, CatReportPage> pagesByReport() {
        Map<String, CatReportPage> pages = new LinkedHashMap<>();
        pages.put("transaction", new CallsPage(true));
        pages.put("event", new CallsPage(false));
        pages.put("problem", new ProblemPage());
        pages.put("heartbeat", new HeartbeatPage());
        pages.put("cross", new CrossPage());
        pages.put("matrix", new MatrixPage());
        pages.put("dependency", new DependencyPage());
        pages.put("state", new StatePage());
        pages.put("top", new TopPage());
        pages.put("storage", new StoragePage());
        pages.put("business", new BusinessPage());
        return pages;
    }

    /** Each report's name, under the last part of its page's path. */
    static Map<String, String> reportsByPath() {
        Map<String, String> reports = new LinkedHashMap<>();
        PAGES.keySet()
                .forEach(name -> reports.put(KNOWN_BY_INITIAL.contains(name) ? name.substring(0, 1) : name, name));
        return reports;
    }

    synchronized Response page(String report, Map<String, String> parameters, String serverAddress) {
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
        CatPageRequest request = new CatPageRequest(reports, parameters, wanted, clock.millis(), zone, serverAddress);
        CatElement root = marked(named(report).page(request), request);
        return format.equals("xml")
                ? response("text/xml;charset=utf-8", CatXml.page(report, root), request)
                : response("application/json;charset=utf-8", CatJson.page(root), request);
    }

    /** Gzipped whatever the request accepts, as CAT's callers unzip it unasked. */
    synchronized Response model(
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
        CatPageRequest request =
                new CatPageRequest(reports, all, CatPageRequest.Op.MODEL, clock.millis(), zone, serverAddress);
        CatElement root = marked(named(report).report(request), request);
        return response("application/xml;charset=utf-8", gzip(CatXml.model(report + "-report", root)), request)
                .withHeader("Content-Encoding", "gzip");
    }

    private static CatReportPage named(String report) {
        CatReportPage page = PAGES.get(report);
        if (page == null) {
            throw new BadQueryException("CAT has no report named \"" + report + "\"; it has "
                    + String.join(", ", new TreeSet<>(PAGES.keySet())));
        }
        return page;
    }

    /** Only an inexact document gets the attribute, which CAT does not have. */
    private static CatElement marked(CatElement root, CatPageRequest request) {
        Completeness completeness = request.completeness();
        return completeness.exact() ? root : root.with("completeness", completeness.inBrief());
    }

    private static Response response(String contentType, byte[] body, CatPageRequest request) {
        return Response.of(contentType, body)
                .withHeader(Completeness.HEADER, request.completeness().inBrief());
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
