package io.catamount.analyzers.state;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.CaveatSource;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Warns the readers of a domain's reports when some of its trees were refused in the same range. */
public final class RefusedTrees implements CaveatSource {
    private final Reports reports;

    public RefusedTrees(Reports reports) {
        this.reports = reports;
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        ReportResult state = reports.query(StateAnalyzer.NAME, new ReportQuery(domain, fromMillis, toMillis, Map.of()));
        if (!(state.total().get(StateCell.REFUSED_BY_REASON) instanceof Map<?, ?> byReason) || byReason.isEmpty()) {
            return List.of();
        }
        String counts = byReason.entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", "));
        return List.of(new Caveat(
                Caveat.Reason.REFUSED,
                (domain.equals(ReportQuery.ALL_DOMAINS) ? "Trees" : "Trees from this domain")
                        + " were refused in this range (" + counts + "). The state report names the hosts."));
    }
}
