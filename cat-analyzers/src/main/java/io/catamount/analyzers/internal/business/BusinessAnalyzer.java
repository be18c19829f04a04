package io.catamount.analyzers.internal.business;

import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import java.util.List;
import java.util.Set;

/** Adds up the applications' own counters, gauges and timers, by name and tags. */
public final class BusinessAnalyzer implements BuiltInDefinition<BusinessCell> {
    private static final Dimension TAGS = new Dimension("tags", Dimension.Cap.TYPES);
    private static final ReportWriter.SubjectOfCode UNTAGGED =
            (tree, span, label) -> List.of(tree.spans().label(span).name(), "");

    @Override
    public String name() {
        return "business";
    }

    @Override
    public ReportShape<BusinessCell> shape() {
        return ReportShape.of(List.of(Dimension.NAME, TAGS), BusinessCell::new, BusinessCell::readFrom)
                .keepingByMinute(List.of(List.of(Dimension.NAME, TAGS), List.of(Dimension.NAME, Dimension.HOST)))
                .withRowsFor(List.of(Dimension.NAME));
    }

    @Override
    public Set<SpanKind> spanKinds() {
        return Set.of(SpanKind.METRIC);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<BusinessCell> report) {
        MetricRecord metric = new MetricRecord();
        return tree -> {
            Spans spans = tree.spans();
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                if (!spans.is(span, SpanKind.METRIC)) {
                    continue;
                }
                boolean readable = metric.read(spans, span);
                BusinessCell cell = metric.tags.isEmpty()
                        ? report.cellOf(tree, span, spans.labelNumber(span), UNTAGGED)
                        : report.cell(
                                tree,
                                tree.timeOf(span),
                                List.of(spans.label(span).name(), metric.tags));
                if (readable) {
                    cell.record(metric, tree, span);
                } else {
                    cell.recordUnreadable(tree, span);
                }
            }
        };
    }
}
