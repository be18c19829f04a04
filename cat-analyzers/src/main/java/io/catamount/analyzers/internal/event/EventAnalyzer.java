package io.catamount.analyzers.internal.event;

import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;

/** Counts every event by type and name. */
public final class EventAnalyzer implements AnalyzerDefinition<EventCell> {
    @Override
    public String name() {
        return "event";
    }

    @Override
    public ReportShape<EventCell> shape() {
        return ReportShape.byTypeAndName(EventCell::new, EventCell::readFrom);
    }

    @Override
    public int tasks() {
        return Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<EventCell> report) {
        return tree -> {
            Spans spans = tree.spans();
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                if (!spans.is(span, SpanKind.EVENT)) {
                    continue;
                }
                Aggregate aggregate = tree.calls().aggregate(span);
                if (aggregate == null) {
                    report.cellOf(tree, span).record(tree, span);
                } else if (aggregate.getCount() > 0) {
                    report.cellOf(tree, span).record(aggregate);
                }
            }
        };
    }
}
