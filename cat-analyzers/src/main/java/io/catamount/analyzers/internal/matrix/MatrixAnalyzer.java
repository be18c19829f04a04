package io.catamount.analyzers.internal.matrix;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.block.Label;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one request of each name costs in SQL, cache and remote calls. */
public final class MatrixAnalyzer implements AnalyzerDefinition<MatrixCell> {
    @Override
    public String name() {
        return "matrix";
    }

    @Override
    public ReportShape<MatrixCell> shape() {
        return ReportShape.byTypeAndName(MatrixCell::new, MatrixCell::readFrom)
                .withRowsFor(List.of(Dimension.TYPE, Dimension.NAME));
    }

    @Override
    public Join join() {
        return Join.JOIN_COSTS;
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<MatrixCell> report) {
        return new RequestCounter(report, new RequestCalls());
    }

    private record RequestCounter(ReportWriter<MatrixCell> report, RequestCalls calls) implements MessageAnalyzer {
        @Override
        public void analyze(TreeView tree) {
            CallMap map = CallMap.of(tree);
            int root = tree.root();
            SpanDetail detail = tree.spans().detail(root);
            if (detail != null && detail.getDeferred()) {
                return;
            }
            if (CallTarget.isRequest(map.target(root))) {
                countRequest(tree, map, root, tree.end());
            } else if (CallTarget.role(map.target(root)) == SpanRole.WRAPPER) {
                Label ofPart = map.taggedRequest(root);
                for (int child = root + 1;
                        child < tree.end();
                        child = tree.spans().end(child)) {
                    countWrapped(tree, map, child, ofPart);
                }
            }
        }

        private void countRequest(TreeView tree, CallMap map, int span, int end) {
            Aggregate aggregate = tree.calls().aggregate(span);
            calls.addUp(tree, map, span, end);
            if (tree.calls().blocked(span) > 0) {
                report.cellOf(tree, span).recordBlocked(tree.calls().blocked(span));
            } else if (aggregate != null) {
                if (aggregate.getCount() > 0) {
                    report.cellOf(tree, span).recordRequests(aggregate);
                }
            } else if (tree.calls().isProvisional(span)) {
                report.cellOf(tree, span).recordLooseCalls(calls, tree);
            } else {
                report.cellOf(tree, span).recordRequest(calls, tree, span);
            }
        }

        private void countWrapped(TreeView tree, CallMap map, int span, @Nullable Label ofPart) {
            int end = tree.spans().end(span);
            if (CallTarget.isRequest(map.target(span))) {
                countRequest(tree, map, span, end);
                return;
            }
            Label request = ofPart != null ? ofPart : map.taggedRequest(span);
            if (request != null && CallMap.canBeRequest(request) && calls.addUp(tree, map, span, end) > 0) {
                report.cell(tree, tree.timeOf(span), List.of(request.type(), request.name()))
                        .recordLooseCalls(calls, tree);
            }
        }
    }
}
