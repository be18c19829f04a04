package io.catamount.analyzers.internal.storage;

import io.catamount.analyzers.internal.calls.SpanRole;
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

/** Each database and cache as all its callers see it. */
public final class StorageAnalyzer extends CallReport<StorageCell> {
    private static final Dimension KIND = new Dimension("kind", Dimension.Cap.TYPES);
    private static final Dimension RESOURCE = new Dimension("resource", Dimension.Cap.NAMES);
    private static final Dimension OPERATION = new Dimension("operation", Dimension.Cap.TYPES);
    private static final Dimension SERVER = new Dimension("server", Dimension.Cap.HOSTS);
    private static final Dimension CALLER = new Dimension("caller", Dimension.Cap.DOMAINS);

    private final LongFunction<SlowThresholds> thresholds;

    public StorageAnalyzer(LongFunction<SlowThresholds> thresholds) {
        this.thresholds = thresholds;
    }

    @Override
    public String name() {
        return "storage";
    }

    @Override
    public ReportShape<StorageCell> shape() {
        List<Dimension> subject = List.of(KIND, RESOURCE, OPERATION, SERVER, CALLER);
        return ReportShape.of(subject, StorageCell::new, StorageCell::readFrom)
                .keepingByMinute(List.of(subject, List.of(KIND, RESOURCE, Dimension.HOST)))
                .withRowsFor(List.of(KIND, RESOURCE))
                .acrossDomains();
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        return kind.sort() == CallKind.Sort.TRANSACTION
                        && (kind.role() == SpanRole.SQL || kind.role() == SpanRole.CACHE)
                ? List.of(
                        kind.role() == SpanRole.SQL ? "database" : "cache",
                        kind.peer(),
                        kind.operation(),
                        kind.address(),
                        ReportWriter.OWN_DOMAIN)
                : null;
    }

    @Override
    protected void add(StorageCell cell, CallKind kind, TimedTotals totals) {
        cell.add(totals);
    }

    @Override
    protected LongFunction<SlowThresholds> thresholds() {
        return thresholds;
    }
}
