package io.catamount.analyzers.internal.caveats;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import java.util.List;
import java.util.Map;

/** A caveat for the reports on callees when a sampling CAT client sent batches, which do not name the callee. */
final class BatchedCallCaveats implements CaveatSource {
    private static final Map<String, List<String>> ENDS = Map.of(
            "dependency", List.of("callee"), "storage", List.of("resource"), "cross", List.of("caller", "callee"));

    private final Reports reports;

    BatchedCallCaveats(Reports reports) {
        this.reports = reports;
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        boolean batched = ENDS.getOrDefault(analyzer, List.of()).stream()
                .map(end -> new ReportQuery(domain, fromMillis, toMillis, Map.of(end, CallMap.UNKNOWN))
                        .withRowsFor(List.of(end)))
                .flatMap(unnamed -> reports.query(analyzer, unnamed).caveats().stream())
                .anyMatch(caveat -> caveat.reason() == Caveat.Reason.COARSE_DURATIONS);
        return batched
                ? List.of(new Caveat(
                        Caveat.Reason.UNATTRIBUTED,
                        "A sampling CAT client sent calls in batches, which do not name the other end. They are counted under "
                                + CallMap.UNKNOWN + ", so the named rows hold only the sample."))
                : List.of();
    }
}
