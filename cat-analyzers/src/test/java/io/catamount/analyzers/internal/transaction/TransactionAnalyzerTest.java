package io.catamount.analyzers.internal.transaction;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;

class TransactionAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new TransactionAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return Naive.byTypeAndName(tree, SpanKind.TRANSACTION);
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Naive.compareTimed(row, facts);
    }
}
