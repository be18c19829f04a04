package io.catamount.examples.treesize;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.ArrayList;
import java.util.List;

/** Shows which requests make the largest trees: {@code /api/v1/reports/tree-size}, by the root's type and name. */
public final class TreeSizeAnalyzer implements AnalyzerDefinition<TreeSizes> {
    @Override
    public String name() {
        return "tree-size";
    }

    @Override
    public ReportShape<TreeSizes> shape() {
        return ReportShape.of(List.of(Dimension.TYPE, Dimension.NAME), TreeSizes::new, TreeSizes::readFrom);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<TreeSizes> report) {
        return view -> {
            MessageTree tree = view.toMessageTree();
            Span root = tree.root();
            if (root.kind() == SpanKind.TRANSACTION) {
                List<Span> spans = new ArrayList<>();
                tree.walk((span, depth) -> spans.add(span));
                report.cell(view, root.startMillis(), List.of(root.type(), root.name()))
                        .add(spans.size());
            }
        };
    }
}
