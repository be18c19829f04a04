package io.catamount.analyzers.internal.caveats;

import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.List;

/** Adds the caveats of its sources to each result. */
final class CaveatedReports implements Reports {
    private final Reports reports;
    private final List<CaveatSource> sources;

    CaveatedReports(Reports reports, List<CaveatSource> sources) {
        this.reports = reports;
        this.sources = List.copyOf(sources);
    }

    @Override
    public ReportResult query(String analyzer, ReportQuery query) {
        ReportResult result = reports.query(analyzer, query);
        return result.withCaveats(sources.stream()
                .flatMap(source ->
                        source.caveats(analyzer, query.domain(), result.fromMillis(), result.toMillis()).stream())
                .toList());
    }

    @Override
    public List<String> names() {
        return reports.names();
    }

    @Override
    public boolean isAcrossDomains(String analyzer) {
        return reports.isAcrossDomains(analyzer);
    }

    @Override
    public List<String> dimensions(String analyzer) {
        return reports.dimensions(analyzer);
    }

    @Override
    public List<String> domains() {
        return reports.domains();
    }
}
