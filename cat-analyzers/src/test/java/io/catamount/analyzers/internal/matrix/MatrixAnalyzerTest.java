package io.catamount.analyzers.internal.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class MatrixAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new MatrixAnalyzer();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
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
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        List<Fact> requests = facts.stream()
                .filter(fact -> Naive.isRequest(fact.tree(), fact.span()))
                .toList();
        List<Fact> whole = Naive.where(facts, Naive::isWhole);
        long count = Naive.sum(requests, Naive::count);
        assertThat(row).containsEntry("count", count).containsEntry("failures", Naive.sum(requests, Naive::failures));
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
                .isIn(idsOfHighest(whole, span -> under(span, "sql|cache|call").count()));
        List<Fact> repeating = Naive.where(whole, span -> repeats(span) > 1);
        Map<String, Object> repeated = Naive.part(row, "repeatedSql");
        assertThat(repeated == null ? null : repeated.get("traceId"))
                .isIn(idsOfHighest(repeating, MatrixAnalyzerTest::repeats));
    }

    private static long repeats(Span request) {
        return under(request, "sql").collect(Collectors.groupingBy(Span::name, Collectors.counting())).values().stream()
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
