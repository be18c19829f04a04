package io.catamount.analyzers.internal.transaction;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.Naive;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Random;

class TransactionAnalyzerTest extends AnalyzerContract {
    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new TransactionAnalyzer();
    }

    @Override
    protected MessageTree randomTree(Rig rig, Random random, long millis) {
        MessageTree tree = super.randomTree(rig, random, millis);
        return MessageTree.builder(tree.origin(), tree.root())
                .id(tree.id())
                .resource(random.nextBoolean() ? Map.of() : Map.of("service.version", "1." + random.nextInt(2)))
                .build();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return Naive.spans(tree, SpanKind.TRANSACTION)
                .map(span -> {
                    SpanDetail detail = requireNonNullElse(span.detail(), SpanDetail.getDefaultInstance());
                    return Fact.of(
                            tree,
                            span,
                            "type",
                            span.type(),
                            "name",
                            Naive.name(span.name()),
                            "httpMethod",
                            List.of("", "GET", "", "POST").get(detail.getHttpMethod()),
                            "httpStatus",
                            detail.getHttpStatus() == 0 ? "" : Integer.toString(detail.getHttpStatus()),
                            "version",
                            tree.resource().getOrDefault("service.version", ""));
                })
                .toList();
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        Naive.compareTimed(row, facts);
        assertThat(row).containsEntry("selfCount", (long)
                Naive.where(facts, Naive::isWhole).size());
    }
}
