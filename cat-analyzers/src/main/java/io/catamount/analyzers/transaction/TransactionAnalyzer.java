package io.catamount.analyzers.transaction;

import io.catamount.common.block.Calls;
import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;

/** Counts and times every transaction, at any depth, by type and name. */
public final class TransactionAnalyzer implements AnalyzerDefinition<TransactionCell> {
    @Override
    public String name() {
        return "transaction";
    }

    @Override
    public ReportShape<TransactionCell> shape() {
        return ReportShape.byTypeAndName(TransactionCell::new, TransactionCell::readFrom);
    }

    @Override
    public int tasks() {
        return Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<TransactionCell> report) {
        return tree -> {
            Spans spans = tree.spans();
            Calls calls = tree.calls();
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                if (!spans.is(span, SpanKind.TRANSACTION) || calls.isProvisional(span)) {
                    continue;
                }
                Aggregate aggregate = calls.aggregate(span);
                if (aggregate == null) {
                    report.cellOf(tree, span).record(tree, span);
                } else if (aggregate.getCount() > 0) {
                    report.cellOf(tree, span).record(aggregate);
                }
            }
        };
    }
}
