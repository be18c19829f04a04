package io.catamount.analyzers.internal.cross;

import static io.catamount.analyzers.Naive.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;

class CrossAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new CrossAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return Naive.spans(tree, SpanKind.TRANSACTION)
                .filter(span -> Naive.kind(span).equals("call")
                        || (Naive.kind(span).equals("service")
                                && Naive.peer(span)
                                        .or(() -> Naive.address(span))
                                        .isPresent()))
                .map(span -> {
                    String self = Naive.kind(span).equals("call") ? "caller" : "callee";
                    String other = self.equals("caller") ? "callee" : "caller";
                    Fact fact = Fact.of(
                            tree,
                            span,
                            "method",
                            span.name(),
                            self,
                            tree.origin().domain(),
                            self + "Host",
                            tree.origin().host(),
                            other,
                            Naive.peer(span).orElse(UNKNOWN),
                            other + "Host",
                            Naive.address(span).orElse(UNKNOWN));
                    return Naive.peer(span).map(fact::alsoIn).orElse(fact);
                })
                .toList();
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Map.of("client", "call", "server", "service").forEach((side, kind) -> {
            List<Fact> ofSide = Naive.where(facts, span -> Naive.kind(span).equals(kind));
            if (ofSide.isEmpty()) {
                assertThat(row).containsEntry(side, null).containsEntry("gapMs", null);
            } else {
                Naive.compareTimed(Naive.part(row, side), ofSide);
            }
        });
    }
}
