package io.catamount.analyzers.internal.top;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Every domain's and host's requests, failures and errors, with the worst first. Probes are no requests. */
public final class TopAnalyzer extends CallReport<TopCell> {
    private static final List<String> REQUESTS = List.of(ReportWriter.OWN_DOMAIN, "");

    private final LongFunction<SlowThresholds> thresholds;

    public TopAnalyzer(LongFunction<SlowThresholds> thresholds) {
        this.thresholds = thresholds;
    }

    @Override
    public String name() {
        return "top";
    }

    @Override
    public ReportShape<TopCell> shape() {
        return ReportShape.of(
                        List.of(Dimension.DOMAIN, new Dimension("error", Dimension.Cap.NAMES)),
                        TopCell::new,
                        TopCell::readFrom)
                .withRowsFor(List.of(Dimension.DOMAIN))
                .acrossDomains();
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        if (kind.sort() == CallKind.Sort.TRANSACTION && kind.request()) {
            return REQUESTS;
        }
        return kind.role() == SpanRole.ERROR ? List.of(ReportWriter.OWN_DOMAIN, kind.name()) : null;
    }

    @Override
    protected void add(TopCell cell, CallKind kind, TimedTotals totals) {
        cell.addRequests(totals);
    }

    @Override
    protected void add(TopCell cell, CallRecord record) {
        cell.recordError(record);
    }

    @Override
    protected LongFunction<SlowThresholds> thresholds() {
        return thresholds;
    }
}
