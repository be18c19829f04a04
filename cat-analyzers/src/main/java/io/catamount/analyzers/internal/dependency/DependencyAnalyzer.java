package io.catamount.analyzers.internal.dependency;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edges of the service map: who calls which service, database, cache or queue, and who a queue feeds. */
public final class DependencyAnalyzer extends CallReport<DependencyCell> {
    private static final Dimension KIND = new Dimension("kind", Dimension.Cap.TYPES);
    private static final List<Dimension> EDGE = List.of(
            KIND, new Dimension("caller", Dimension.Cap.DOMAINS), new Dimension("callee", Dimension.Cap.DOMAINS));
    private static final String SERVICE = "service";

    @Override
    public String name() {
        return "dependency";
    }

    @Override
    public ReportShape<DependencyCell> shape() {
        return ReportShape.of(EDGE, DependencyCell::new, DependencyCell::readFrom)
                .keepingByMinute(List.of(EDGE, List.of(KIND, Dimension.HOST)))
                .withRowsFor(EDGE)
                .acrossDomains()
                .withoutHostsInCopies()
                .sharedWith(edge -> edge.get(0).equals(SERVICE) ? CallMap.named(edge.subList(2, 3)) : List.of());
    }

    @Override
    public Join join() {
        return Join.JOIN_PEERS;
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        if (!kind.isForPeers()) {
            return null;
        }
        boolean byAddress = !kind.hasPeer() && kind.hasAddress();
        String other = byAddress ? kind.address() : kind.peer();
        String self = ReportWriter.OWN_DOMAIN;
        return switch (kind.role()) {
            case SQL -> List.of("database", self, other);
            case CACHE -> List.of("cache", self, other);
            case SEND -> List.of("queue", self, other);
            case RECEIVE, POLL -> List.of("consumer", other, self);
            case CALL -> byAddress ? List.of("address", self, other) : List.of(SERVICE, self, kind.peerService());
            default -> null;
        };
    }

    @Override
    protected void add(DependencyCell cell, CallKind kind, TimedTotals totals) {
        cell.partFor(kind).merge(totals.calls);
    }
}
