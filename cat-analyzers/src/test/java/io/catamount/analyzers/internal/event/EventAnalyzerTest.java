package io.catamount.analyzers.internal.event;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;

class EventAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new EventAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return Naive.byTypeAndName(tree, SpanKind.EVENT);
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Naive.compareCounts(row, facts);
    }
}
