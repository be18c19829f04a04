package io.catamount.analyzers.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

class StateAnalyzerTest extends AnalyzerContract {
    private static final long RECEIVED = Rig.TEN_O_CLOCK + 30 * Rig.MINUTE;

    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new StateAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        Fact fact = Fact.of(tree, tree.root(), "domain", tree.origin().domain()).alsoIn("");
        return List.of(new Fact(fact.domains(), fact.key(), RECEIVED, tree, tree.root()));
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        long spans = facts.stream()
                .mapToLong(fact -> Stream.of(SpanKind.values())
                        .flatMap(kind -> Naive.spans(fact.tree(), kind))
                        .count())
                .sum();
        long delays = Naive.sum(facts, StateAnalyzerTest::delayOf);
        assertThat(row)
                .containsEntry("trees", (long) facts.size())
                .containsEntry("spans", spans)
                .containsEntry("meanDelayMs", delays / facts.size());
    }

    /** A client's totals are due from the start of their minute until its longest call can have ended. */
    private static long delayOf(Span root) {
        if (root.kind() != SpanKind.GROUP) {
            return RECEIVED - root.startMillis() - root.durationMicros() / 1_000;
        }
        long longestMicros = root.children().stream()
                .mapToLong(totals -> totals.detail().getAggregate().getMaxMicros())
                .max()
                .orElse(0);
        long due = root.startMillis() + 60_000 + longestMicros / 1_000;
        return RECEIVED - Math.max(root.startMillis(), Math.min(RECEIVED, due));
    }
}
