package io.catamount.analyzers.internal.top;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

class TopAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new TopAnalyzer(received -> Naive.THRESHOLDS);
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return Stream.concat(
                        Naive.spans(tree, SpanKind.TRANSACTION).filter(span -> Naive.isRequest(tree, span)),
                        Naive.spans(tree, SpanKind.EVENT)
                                .filter(span -> span.type().equals("Exception")))
                .map(span -> Fact.of(
                                tree,
                                span,
                                "domain",
                                tree.origin().domain(),
                                "error",
                                span.kind() == SpanKind.EVENT ? span.name() : "")
                        .alsoIn(""))
                .toList();
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        List<Fact> errors = Naive.where(facts, span -> span.kind() == SpanKind.EVENT);
        List<Fact> requests = Naive.where(facts, span -> span.kind() == SpanKind.TRANSACTION);
        Naive.compareTimed(row, requests);
        assertThat(row)
                .containsEntry("errors", (long) errors.size())
                .containsEntry(
                        "slow",
                        Naive.sum(requests.stream().filter(Naive::isSlow).toList(), Naive::count));
        assertThat(row.get("errorTraceId")).isIn(idsOfHighest(errors, Span::startMillis));
    }
}
