package io.catamount.analyzers.internal.cross;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;

/** Remote calls, as their caller and their callee each saw them. Both sides' counts go into both domains' reports. */
public final class CrossAnalyzer implements AnalyzerDefinition<CrossCell> {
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
    public MessageAnalyzer newAnalyzer(ReportWriter<CrossCell> report) {
        return tree -> {
            CallMap map = CallMap.of(tree);
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                long target = map.target(span);
                boolean calling = CallTarget.role(target) == SpanRole.CALL && !CallTarget.isDeferred(target);
                if ((calling || isServing(tree, span, target)) && tree.calls().countsOrIsBlocked(span)) {
                    report.cellOf(tree, span, target, CrossAnalyzer::subject)
                            .side(calling)
                            .record(tree, span);
                }
            }
        };
    }

    /** A service that names no caller may have been called from within. In a CAT batch it cannot name one. */
    private static boolean isServing(TreeView tree, int span, long target) {
        SpanRole role = CallTarget.role(target);
        if (role != SpanRole.SERVICE && role != SpanRole.URL) {
            return false;
        }
        if (CallTarget.has(target, Field.PEER) || CallTarget.has(target, Field.ADDRESS)) {
            return true;
        }
        Aggregate batch = role == SpanRole.SERVICE && CallTarget.isRequest(target)
                ? tree.calls().aggregate(span)
                : null;
        return batch != null && batch.getCoarse();
    }

    private static List<String> subject(TreeView tree, int span, long target) {
        CallMap map = CallMap.of(tree);
        String peer = map.peer(target);
        String method = map.text(target, Field.OPERATION);
        String peerHost = map.text(target, Field.ADDRESS);
        return CallTarget.role(target) == SpanRole.CALL
                ? List.of(ReportWriter.OWN_DOMAIN, peer, method, ReportWriter.OWN_HOST, peerHost)
                : List.of(peer, ReportWriter.OWN_DOMAIN, method, peerHost, ReportWriter.OWN_HOST);
    }
}
