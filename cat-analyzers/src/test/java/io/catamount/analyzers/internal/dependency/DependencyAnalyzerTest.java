package io.catamount.analyzers.internal.dependency;

import static io.catamount.analyzers.Naive.UNKNOWN;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class DependencyAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new DependencyAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        String self = tree.origin().domain();
        List<Fact> facts = new ArrayList<>();
        Naive.spans(tree, SpanKind.TRANSACTION).forEach(span -> {
            Optional<String> peer = Naive.peer(span);
            String other = peer.or(() -> Naive.address(span)).orElse(UNKNOWN);
            String kind = switch (Naive.kind(span)) {
                case "call" -> peer.isEmpty() && Naive.address(span).isPresent() ? "address" : "service";
                case "sql" -> "database";
                case "cache" -> "cache";
                case "Queue.send" -> "queue";
                default -> "";
            };
            if (!kind.isEmpty()) {
                add(
                        facts,
                        Fact.of(tree, span, "kind", kind, "caller", self, "callee", other),
                        kind.equals("service") ? peer.orElse(self) : self);
            } else if (span.type().equals("Queue.receive")) {
                add(facts, Fact.of(tree, span, "kind", "consumer", "caller", other, "callee", self), self);
            }
        });
        return facts;
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Naive.compareTimed(row, facts);
    }

    /** Its copies, across domains and under the callee, have no hosts. */
    private static void add(List<Fact> facts, Fact own, String callee) {
        Map<String, String> key = new HashMap<>(own.key());
        key.put("host", "(all)");
        facts.add(own);
        facts.add(new Fact(
                own.domains().contains(callee) ? Set.of("") : Set.of("", callee),
                key,
                own.millis(),
                own.tree(),
                own.span()));
    }
}
