package io.catamount.analyzers.internal.cross;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remote calls, as their caller and their callee each saw them. Both sides' counts go into both domains' reports. */
public final class CrossAnalyzer extends CallReport<CrossCell> {
    private static final Dimension CALLER = new Dimension("caller", Dimension.Cap.DOMAINS);
    private static final Dimension CALLEE = new Dimension("callee", Dimension.Cap.DOMAINS);
    private static final Dimension METHOD = new Dimension("method", Dimension.Cap.NAMES);
    private static final Dimension CALLER_HOST = new Dimension("callerHost", Dimension.Cap.HOSTS);
    private static final Dimension CALLEE_HOST = new Dimension("calleeHost", Dimension.Cap.HOSTS);

    @Override
    public String name() {
        return "cross";
    }

    @Override
    public ReportShape<CrossCell> shape() {
        return ReportShape.of(
                        List.of(CALLER, CALLEE, METHOD, CALLER_HOST, CALLEE_HOST), CrossCell::new, CrossCell::readFrom)
                .keepingByMinute(List.of(
                        List.of(CALLER, CALLEE, METHOD),
                        List.of(CALLER, CALLEE, CALLER_HOST, CALLEE_HOST, Dimension.HOST)))
                .withRowsFor(List.of(CALLER, CALLEE, METHOD))
                .sharedWith(subject -> CallMap.named(subject.subList(0, 2)));
    }

    @Override
    public Join join() {
        return Join.JOIN_PEERS;
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        if (kind.isForPeers() && kind.role() == SpanRole.CALL) {
            return List.of(
                    ReportWriter.OWN_DOMAIN,
                    kind.peerService(),
                    kind.operation(),
                    ReportWriter.OWN_HOST,
                    kind.address());
        }
        return isServing(kind)
                ? List.of(
                        kind.peerService(),
                        ReportWriter.OWN_DOMAIN,
                        kind.operation(),
                        kind.address(),
                        ReportWriter.OWN_HOST)
                : null;
    }

    @Override
    protected void add(CrossCell cell, CallKind kind, TimedTotals totals) {
        cell.side(kind.role() == SpanRole.CALL).merge(totals.calls);
    }

    /** A service that names no caller may have been called from within. In a CAT batch it cannot name one. */
    private static boolean isServing(CallKind kind) {
        return kind.isForPeers()
                && (kind.role() == SpanRole.SERVICE || kind.role() == SpanRole.URL)
                && (kind.hasPeer() || kind.hasAddress() || (kind.role() == SpanRole.SERVICE && kind.batchedRequest()));
    }
}
