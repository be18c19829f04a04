package io.catamount.analyzers.internal.storage;

import static io.catamount.analyzers.Naive.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Map;

class StorageAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new StorageAnalyzer(received -> Naive.THRESHOLDS);
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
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
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Naive.compareTimed(row, facts);
        assertThat(row)
                .containsEntry(
                        "slow", Naive.sum(facts.stream().filter(Naive::isSlow).toList(), Naive::count));
    }
}
