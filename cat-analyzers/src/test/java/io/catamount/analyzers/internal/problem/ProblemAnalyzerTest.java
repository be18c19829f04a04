package io.catamount.analyzers.internal.problem;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.analyzers.RandomRequests;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.report.ReportQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class ProblemAnalyzerTest extends AnalyzerContract {
    /** The value is arbitrary, so it is learnt from one error of each stack, and must then hold for every other. */
    private final Map<String, String> fingerprintByStack = new HashMap<>();

    @BeforeEach
    void learnFingerprints(@TempDir Path other) throws Exception {
        try (Rig rig = new Rig(other)) {
            rig.analyzers = List.of(analyzer());
            rig.start()
                    .send(RandomRequests.STACKS.stream()
                            .map(stack -> rig.tree(
                                    "d",
                                    "h",
                                    Span.builder(SpanKind.EVENT, "Error", stackOf(stack.formatted(1)), Rig.TEN_O_CLOCK)
                                            .status("ERROR")
                                            .data(stack.formatted(1))))
                            .toList());
            rig.consumer
                    .reports()
                    .query("problem", new ReportQuery("d", Rig.TEN_O_CLOCK, Rig.TEN_O_CLOCK + 1, Map.of()))
                    .rows()
                    .forEach(row -> fingerprintByStack.put((String) row.get("name"), (String) row.get("fingerprint")));
        }
        assertThat(fingerprintByStack.values())
                .hasSize(3)
                .doesNotHaveDuplicates()
                .contains("");
    }

    private static String stackOf(String text) {
        return text.replaceAll("\\d", "");
    }

    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new ProblemAnalyzer(received -> Naive.THRESHOLDS);
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        List<Fact> facts = new ArrayList<>();
        Naive.spans(tree, SpanKind.EVENT)
                .filter(span -> span.type().equals("Exception") && span.failed())
                .forEach(span -> facts.add(fact(tree, span, "error", fingerprintByStack.get(stackOf(span.data())))));
        Naive.spans(tree, SpanKind.TRANSACTION).forEach(span -> {
            if (Naive.failures(span) > 0) {
                facts.add(fact(tree, span, "failure", ""));
            }
            Optional.of(fact(tree, span, "long-" + Naive.kind(span), ""))
                    .filter(Naive::isSlow)
                    .ifPresent(facts::add);
        });
        return facts;
    }

    private static Fact fact(MessageTree tree, Span span, String kind, String fingerprint) {
        return Fact.of(
                tree,
                span,
                "kind",
                kind,
                "type",
                span.type(),
                "name",
                Naive.name(span.name()),
                "fingerprint",
                fingerprint);
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        long count = facts.stream()
                .mapToLong(fact -> fact.key().get("kind").equals("failure")
                        ? Naive.failures(fact.span())
                        : Naive.count(fact.span()))
                .sum();
        List<Long> times = facts.stream().map(Fact::millis).sorted().toList();
        assertThat(row)
                .containsEntry("count", count)
                .containsEntry("firstSeen", times.get(0))
                .containsEntry("lastSeen", times.get(times.size() - 1));
        List<Fact> whole = Naive.where(facts, Naive::isWhole);
        assertThat(row.get("recentTraceId")).isIn(idsOfHighest(whole, Span::startMillis));
        assertThat(row.get("slowestTraceId"))
                .isIn(idsOfHighest(
                        Naive.where(whole, span -> span.kind() == SpanKind.TRANSACTION), Span::durationMicros));
    }
}
