package io.catamount.analyzers.internal.dependency;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;

/** The edges of the service map: who calls which service, database, cache or queue, and who a queue feeds. */
public final class DependencyAnalyzer implements AnalyzerDefinition<DependencyCell> {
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
                .sharedWith(edge -> edge.get(0).equals(SERVICE) ? CallMap.named(edge.subList(2, 3)) : List.of());
    }

    @Override
    public Join join() {
        return Join.JOIN_PEERS;
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<DependencyCell> report) {
        return tree -> {
            CallMap map = CallMap.of(tree);
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                long target = map.target(span);
                SpanRole role = CallTarget.role(target);
                if ((role.isOutgoing() || role.isConsuming())
                        && !CallTarget.isDeferred(target)
                        && tree.calls().countsOrIsBlocked(span)) {
                    long edge = CallTarget.without(target, Field.OPERATION);
                    edge = CallTarget.has(edge, Field.PEER) ? CallTarget.without(edge, Field.ADDRESS) : edge;
                    report.cellOf(tree, span, edge, DependencyAnalyzer::subject).record(tree, span, role);
                }
            }
        };
    }

    private static List<String> subject(TreeView tree, int span, long edge) {
        CallMap map = CallMap.of(tree);
        boolean byAddress = CallTarget.has(edge, Field.ADDRESS);
        String other = map.text(edge, byAddress ? Field.ADDRESS : Field.PEER);
        String self = ReportWriter.OWN_DOMAIN;
        return switch (CallTarget.role(edge)) {
            case SQL -> List.of("database", self, other);
            case CACHE -> List.of("cache", self, other);
            case SEND -> List.of("queue", self, other);
            case RECEIVE, POLL -> List.of("consumer", other, self);
            default -> byAddress ? List.of("address", self, other) : List.of(SERVICE, self, map.peer(edge));
        };
    }
}
