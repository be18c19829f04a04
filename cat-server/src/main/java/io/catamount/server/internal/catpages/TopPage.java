package io.catamount.server.internal.catpages;

import io.catamount.consumer.report.ReportQuery;
import java.util.List;
import java.util.Map;

/** Every domain's errors by minute, name and host. */
final class TopPage implements Page {
    /** CAT writes their figures and never counts them. */
    private static final List<String> UNCOUNTED = List.of("url", "service", "sql", "call", "cache");

    @Override
    public Element report(Visit visit) {
        return report(visit, visit.range);
    }

    @Override
    public Element page(Visit visit) {
        return new Element()
                .child("topReport", report(visit))
                .child("lastTopReport", report(visit, visit.range.hourBefore()));
    }

    private static Element report(Visit visit, Range hour) {
        visit.refuseHistory();
        ReportQuery query =
                visit.queryAllDomains(Map.of(), "domain", "error", "host").over(hour.fromMillis(), hour.toMillis());
        Rows errors = visit.minutes("top", query, row -> row.count("errors") > 0);
        return hour.stamp(new Element().with("domain", "cat"))
                .children(
                        "domains",
                        "domain",
                        errors.each(
                                "domain",
                                (domain, rows) -> new Element()
                                        .with("name", domain)
                                        .children("segments", "segment", rows.each(Row::minute, TopPage::segment))));
    }

    private static Element segment(int minute, Rows rows) {
        Element segment = new Element().with("id", minute).with("error", rows.sum("errors"));
        UNCOUNTED.forEach(kind -> segment.withZeros(kind).with(kind + "-duration", 0, 2));
        UNCOUNTED.forEach(kind -> segment.withZeros(kind + "-error").with(kind + "-sum", 0, 2));
        return segment.children("errors", "error", rows.each("error", TopPage::count))
                .children("machines", "machine", rows.each("host", TopPage::count));
    }

    private static Element count(String id, Rows rows) {
        return new Element().with("id", id).with("count", rows.sum("errors"));
    }
}
