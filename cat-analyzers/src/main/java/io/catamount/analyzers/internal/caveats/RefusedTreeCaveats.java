package io.catamount.analyzers.internal.caveats;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Caveats for a domain's reports when some of its trees were refused in the range, or were only a sample. */
final class RefusedTreeCaveats implements CaveatSource {
    private final Reports reports;

    RefusedTreeCaveats(Reports reports) {
        this.reports = reports;
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        ReportResult state = reports.query("state", new ReportQuery(domain, fromMillis, toMillis, Map.of()));
        return Stream.concat(refused(state, domain).stream(), sampled(state).stream())
                .toList();
    }

    private static Optional<Caveat> sampled(ReportResult state) {
        return state.total().get("sampledTrees") instanceof Long trees && trees > 0
                ? Optional.of(
                        new Caveat(
                                Caveat.Reason.SAMPLED_SOURCE,
                                trees
                                        + " trees came from OpenTelemetry sources that send only a sample of their traces. Counts are of what was sent, and are not scaled up. The state report names the hosts."))
                : Optional.empty();
    }

    private static Optional<Caveat> refused(ReportResult state, String domain) {
        if (!(state.total().get("refusedByReason") instanceof Map<?, ?> byReason) || byReason.isEmpty()) {
            return Optional.empty();
        }
        String counts = byReason.entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", "));
        return Optional.of(new Caveat(
                Caveat.Reason.REFUSED,
                (ReportQuery.isAll(domain) ? "Trees" : "Trees from this domain") + " were refused in this range ("
                        + counts + "). The state report names the hosts."));
    }
}
