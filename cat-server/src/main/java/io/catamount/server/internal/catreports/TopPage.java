package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.ReportQuery;
import java.util.List;
import java.util.Map;

/** Every domain's errors by minute, name and host. */
final class TopPage implements CatReportPage {
    /** CAT writes their figures and never counts them. */
    private static final List<String> UNCOUNTED = List.of("url", "service", "sql", "call", "cache");

    @Override
    public CatElement report(CatPageRequest request) {
        return report(request, request.range);
    }

    @Override
    public CatElement page(CatPageRequest request) {
        return new CatElement()
                .child("topReport", report(request))
                .child("lastTopReport", report(request, request.range.hourBefore()));
    }

    private static CatElement report(CatPageRequest request, CatRange hour) {
        request.refuseHistory();
        ReportQuery query =
                request.queryAllDomains(Map.of(), "domain", "error", "host").over(hour.fromMillis(), hour.toMillis());
        CatRows errors = request.minutes("top", query, row -> row.count("errors") > 0);
        return hour.stamp(new CatElement().with("domain", "cat"))
                .children(
                        "domains",
                        "domain",
                        errors.each(
                                "domain",
                                (domain, rows) -> new CatElement()
                                        .with("name", domain)
                                        .children("segments", "segment", rows.each(CatRow::minute, TopPage::segment))));
    }

    private static CatElement segment(int minute, CatRows rows) {
        CatElement segment = new CatElement().with("id", minute).with("error", rows.sum("errors"));
        UNCOUNTED.forEach(kind -> segment.withZeros(kind).with(kind + "-duration", 0, 2));
        UNCOUNTED.forEach(kind -> segment.withZeros(kind + "-error").with(kind + "-sum", 0, 2));
        return segment.children("errors", "error", rows.each("error", TopPage::count))
                .children("machines", "machine", rows.each("host", TopPage::count));
    }

    private static CatElement count(String id, CatRows rows) {
        return new CatElement().with("id", id).with("count", rows.sum("errors"));
    }
}
