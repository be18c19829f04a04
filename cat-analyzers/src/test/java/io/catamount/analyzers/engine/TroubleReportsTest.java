package io.catamount.analyzers.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.engine.AnalyzerContract.Fact;
import io.catamount.analyzers.internal.problem.ProblemAnalyzer;
import io.catamount.analyzers.internal.top.TopAnalyzer;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The reports on what goes wrong, against {@link Naive}. */
class TroubleReportsTest {
    @Nested
    class Problems extends AnalyzerContract {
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
                                        Span.builder(
                                                        SpanKind.EVENT,
                                                        "Error",
                                                        stackOf(stack.formatted(1)),
                                                        Rig.TEN_O_CLOCK)
                                                .status("ERROR")
                                                .data(stack.formatted(1))))
                                .toList());
                rig.consumer
                        .reports()
                        .query("problem", new ReportQuery("d", Rig.TEN_O_CLOCK, Rig.TEN_O_CLOCK + 1, Map.of()))
                        .rows()
                        .forEach(row ->
                                fingerprintByStack.put((String) row.get("name"), (String) row.get("fingerprint")));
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
        AnalyzerDefinition<?> analyzer() {
            return new ProblemAnalyzer(received -> Naive.THRESHOLDS);
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
            List<Fact> facts = new ArrayList<>();
            Naive.spans(tree, SpanKind.EVENT)
                    .filter(span -> span.type().equals("Exception") && span.failed())
                    .forEach(
                            span -> facts.add(fact(tree, span, "error", fingerprintByStack.get(stackOf(span.data())))));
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
        void compare(Map<String, Object> row, List<Fact> facts) {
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

    @Nested
    class Top extends AnalyzerContract {
        @Override
        AnalyzerDefinition<?> analyzer() {
            return new TopAnalyzer(received -> Naive.THRESHOLDS);
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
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
        void compare(Map<String, Object> row, List<Fact> facts) {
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
}
