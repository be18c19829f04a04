package io.catamount.analyzers.internal.caveats;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Caveats for a domain's cross and dependency reports, which also count what its peers sent, when a peer's trees were
 * refused or batched.
 */
final class PeerCaveats implements CaveatSource {

    private static final int MAX_NAMED = 5;
    private static final String CALLER = "caller";
    private static final String CALLEE = "callee";
    private static final String DOMAIN = "domain";
    private static final String BATCHED = "coarseCalls";

    private final Reports reports;

    PeerCaveats(Reports reports) {
        this.reports = reports;
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        boolean bothSides = analyzer.equals("cross");
        if ((!bothSides && !analyzer.equals("dependency")) || ReportQuery.isAll(domain)) {
            return List.of();
        }
        Range range = new Range(
                reports,
                ServiceKey.allOf(ServiceKey.parse(domain).environment()).toString(),
                fromMillis,
                toMillis);
        Set<String> refused = range.domainsWith("refused", "state", Map.of(), DOMAIN);
        Set<String> batched =
                range.domainsWith(BATCHED, "dependency", Map.of("kind", "service", CALLEE, CallMap.UNKNOWN), CALLER);
        Set<String> batchedCallees = bothSides ? range.domainsWith(BATCHED, "top", Map.of(), DOMAIN) : new TreeSet<>();
        if (refused.isEmpty() && batched.isEmpty() && batchedCallees.isEmpty()) {
            return List.of();
        }
        Set<String> callers = range.peers(analyzer, domain, CALLEE, CALLER);
        Set<String> callees = bothSides ? range.peers(analyzer, domain, CALLER, CALLEE) : Set.of();
        refused.removeIf(peer -> !callers.contains(peer) && !callees.contains(peer));
        batched.retainAll(callers);
        batchedCallees.stream().filter(callees::contains).forEach(batched::add);

        List<Caveat> caveats = new ArrayList<>();
        if (!refused.isEmpty()) {
            caveats.add(new Caveat(
                    Caveat.Reason.REFUSED,
                    "Trees from " + some(refused)
                            + " were refused in this range, so that side of the calls may be short."));
        }
        if (!batched.isEmpty()) {
            caveats.add(
                    new Caveat(
                            Caveat.Reason.UNATTRIBUTED,
                            "Sampling CAT clients of " + some(batched)
                                    + " sent calls in batches, which do not name the other end. That side of the calls holds only the sample."));
        }
        return caveats;
    }

    private static String some(Set<String> domains) {
        String first = domains.stream()
                .limit(MAX_NAMED)
                .map(domain -> ServiceKey.parse(domain).describe())
                .collect(Collectors.joining(", "));
        return domains.size() > MAX_NAMED ? first + " and " + (domains.size() - MAX_NAMED) + " more" : first;
    }

    private record Range(Reports reports, String allDomains, long fromMillis, long toMillis) {

        /** Of all domains, those whose row has this field above zero. */
        Set<String> domainsWith(String field, String analyzer, Map<String, String> filters, String dimension) {
            return rows(analyzer, allDomains, filters, dimension)
                    .filter(row -> row.get(field) instanceof Long count && count > 0)
                    .map(row -> String.valueOf(row.get(dimension)))
                    .collect(Collectors.toCollection(TreeSet::new));
        }

        Set<String> peers(String analyzer, String domain, String ownEnd, String otherEnd) {
            return rows(analyzer, domain, Map.of(ownEnd, domain), otherEnd)
                    .map(row -> String.valueOf(row.get(otherEnd)))
                    .filter(peer -> !peer.equals(domain) && !peer.equals(CallMap.UNKNOWN))
                    .collect(Collectors.toSet());
        }

        private Stream<Map<String, @Nullable Object>> rows(
                String analyzer, String domain, Map<String, String> filters, String dimension) {
            ReportQuery query = new ReportQuery(domain, fromMillis, toMillis, filters).withRowsFor(List.of(dimension));
            return reports.query(analyzer, query).rows().stream();
        }
    }
}
