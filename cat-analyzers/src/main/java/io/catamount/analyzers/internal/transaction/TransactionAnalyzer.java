package io.catamount.analyzers.internal.transaction;

import io.catamount.analyzers.internal.cells.TimedCalls;
import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;

/** Counts and times every transaction, at any depth, by type and name. */
public final class TransactionAnalyzer implements AnalyzerDefinition<TimedCalls> {
    @Override
    public String name() {
        return "transaction";
    }

    @Override
    public ReportShape<TimedCalls> shape() {
        return ReportShape.byTypeAndName(TimedCalls::new, TimedCalls::readFrom);
    }

    @Override
    public int tasks() {
        return Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<TimedCalls> report) {
        return tree -> {
            Spans spans = tree.spans();
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                if (spans.is(span, SpanKind.TRANSACTION) && tree.calls().countsOrIsBlocked(span)) {
                    report.cellOf(tree, span).record(tree, span);
                }
            }
        };
    }
}
