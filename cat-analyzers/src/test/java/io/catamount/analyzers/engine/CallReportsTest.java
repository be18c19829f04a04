package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Naive.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.analyzers.engine.AnalyzerContract.Fact;
import io.catamount.analyzers.internal.cross.CrossAnalyzer;
import io.catamount.analyzers.internal.dependency.DependencyAnalyzer;
import io.catamount.analyzers.internal.matrix.MatrixAnalyzer;
import io.catamount.analyzers.internal.storage.StorageAnalyzer;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;

/** The reports on what applications call, against {@link Naive}. */
class CallReportsTest {
    @Nested
    class Cross extends AnalyzerContract {
        @Override
        AnalyzerDefinition<?> analyzer() {
            return new CrossAnalyzer();
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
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
        void compare(Map<String, Object> row, List<Fact> facts) {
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

    @Nested
    class Dependency extends AnalyzerContract {
        @Override
        AnalyzerDefinition<?> analyzer() {
            return new DependencyAnalyzer();
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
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
                    Fact fact = Fact.of(tree, span, "kind", kind, "caller", self, "callee", other)
                            .alsoIn("");
                    facts.add(kind.equals("service") ? fact.alsoIn(peer.orElse(self)) : fact);
                } else if (span.type().equals("Queue.receive")) {
                    facts.add(Fact.of(tree, span, "kind", "consumer", "caller", other, "callee", self)
                            .alsoIn(""));
                }
            });
            return facts;
        }

        @Override
        void compare(Map<String, Object> row, List<Fact> facts) {
            Naive.compareTimed(row, facts);
        }
    }

    @Nested
    class Storage extends AnalyzerContract {
        @Override
        AnalyzerDefinition<?> analyzer() {
            return new StorageAnalyzer(received -> Naive.THRESHOLDS);
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
            return Naive.spans(tree, SpanKind.TRANSACTION)
                    .filter(span -> Naive.kind(span).matches("sql|cache"))
                    .map(span -> {
                        boolean sql = span.type().equals("SQL");
                        String operation = sql
                                ? Naive.hint(span, ".Method").orElse(UNKNOWN).toLowerCase(Locale.ROOT)
                                : span.name().replace("k:", "");
                        return Fact.of(
                                        tree,
                                        span,
                                        "kind",
                                        sql ? "database" : "cache",
                                        "resource",
                                        Naive.peer(span).orElse(UNKNOWN),
                                        "operation",
                                        operation,
                                        "server",
                                        Naive.address(span).orElse(UNKNOWN),
                                        "caller",
                                        tree.origin().domain())
                                .alsoIn("");
                    })
                    .toList();
        }

        @Override
        void compare(Map<String, Object> row, List<Fact> facts) {
            Naive.compareTimed(row, facts);
            assertThat(row)
                    .containsEntry(
                            "slow",
                            Naive.sum(facts.stream().filter(Naive::isSlow).toList(), Naive::count));
        }
    }

    @Nested
    class Matrix extends AnalyzerContract {
        @Override
        AnalyzerDefinition<?> analyzer() {
            return new MatrixAnalyzer();
        }

        @Override
        List<Fact> factsOf(MessageTree tree) {
            List<Span> outermost =
                    tree.root().kind() == SpanKind.GROUP ? tree.root().children() : List.of(tree.root());
            return outermost.stream()
                    .map(span -> Fact.of(
                            tree,
                            span,
                            "type",
                            Naive.tag(span, Tags.ENTRY_TYPE).orElse(span.type()),
                            "name",
                            Naive.name(Naive.tag(span, Tags.ENTRY_NAME).orElse(span.name()))))
                    .toList();
        }

        @Override
        void compare(Map<String, Object> row, List<Fact> facts) {
            List<Fact> requests = facts.stream()
                    .filter(fact -> Naive.isRequest(fact.tree(), fact.span()))
                    .toList();
            List<Fact> whole = Naive.where(facts, Naive::isWhole);
            long count = Naive.sum(requests, Naive::count);
            assertThat(row)
                    .containsEntry("count", count)
                    .containsEntry("failures", Naive.sum(requests, Naive::failures));
            for (String kind : List.of("sql", "cache", "call")) {
                Map<String, Object> cost = Naive.part(row, kind);
                long calls = Naive.sum(
                        facts, span -> under(span, kind).mapToLong(Naive::count).sum());
                long micros = Naive.sum(
                        facts,
                        span -> under(span, kind)
                                .mapToLong(call -> Naive.count(call) * Naive.micros(call))
                                .sum());
                List<Long> each = whole.stream()
                        .map(fact -> under(fact.span(), kind).count())
                        .sorted()
                        .toList();
                assertThat(cost)
                        .containsEntry("count", calls)
                        .containsEntry("sumMs", micros / 1e3)
                        .containsEntry("min", each.isEmpty() ? null : each.get(0))
                        .containsEntry("max", each.isEmpty() ? null : each.get(each.size() - 1));
                if (count > 0) {
                    assertThat((Double) cost.get("perRequest")).isCloseTo((double) calls / count, within(1e-6));
                }
            }
            assertThat(row.get("costliestTraceId"))
                    .isIn(idsOfHighest(
                            whole, span -> under(span, "sql|cache|call").count()));
            List<Fact> repeating = Naive.where(whole, span -> repeats(span) > 1);
            Map<String, Object> repeated = Naive.part(row, "repeatedSql");
            assertThat(repeated == null ? null : repeated.get("traceId"))
                    .isIn(idsOfHighest(repeating, Matrix::repeats));
        }

        private static long repeats(Span request) {
            return under(request, "sql")
                    .collect(Collectors.groupingBy(Span::name, Collectors.counting()))
                    .values()
                    .stream()
                    .reduce(0L, Math::max);
        }

        private static Stream<Span> under(Span span, String kinds) {
            return Stream.concat(
                    Stream.of(span)
                            .filter(self -> self.kind() == SpanKind.TRANSACTION
                                    && Naive.kind(self).matches(kinds)),
                    span.children().stream().flatMap(child -> under(child, kinds)));
        }
    }
}
