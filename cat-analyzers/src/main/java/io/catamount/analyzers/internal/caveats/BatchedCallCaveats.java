package io.catamount.analyzers.internal.caveats;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import java.util.List;
import java.util.Map;

/** Warns the readers of a report on the other ends of calls when a sampling CAT client left some of them unnamed. */
public final class BatchedCallCaveats implements CaveatSource {
    private static final Map<String, List<String>> ENDS = Map.of(
            "dependency", List.of("callee"), "storage", List.of("resource"), "cross", List.of("caller", "callee"));

    private final Reports reports;

    public BatchedCallCaveats(Reports reports) {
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
