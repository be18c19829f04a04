package com.example;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.engine.ReportEngine;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The log and the period engine, with an analyzer that counts trees by the name of their root. */
public final class OwnReport implements AnalyzerDefinition<OwnReport.Count> {
    @Override
    public String name() {
        return "roots";
    }

    @Override
    public ReportShape<Count> shape() {
        return ReportShape.of(List.of(Dimension.NAME), () -> new Count(0), source -> new Count(source.readVarint()));
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<Count> report) {
        return tree -> report.cell(
                        tree,
                        tree.timeOf(tree.root()),
                        List.of(tree.label(tree.root()).name()))
                .trees++;
    }

    static final class Count implements Cell<Count> {
        long trees;

        Count(long trees) {
            this.trees = trees;
        }

        @Override
        public void merge(Count other) {
            trees += other.trees;
        }

        @Override
        public void writeTo(ByteSink sink) {
            sink.writeVarint(trees);
        }

        @Override
        public long calls() {
            return trees;
        }

        @Override
        public void describe(Map<String, @Nullable Object> row, double seconds) {
            row.put("count", trees);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path log = Files.createTempDirectory(Path.of(arguments[0]), "log");
        long now = System.currentTimeMillis();
        try (ReportEngine engine =
                new ReportEngine(log, 1 << 30, new MemoryStore(), List.of(new OwnReport()), Clock.SYSTEM)) {
            Span root =
                    Span.builder(SpanKind.TRANSACTION, "URL", "/order/17", now).build();
            MessageTree tree = MessageTree.builder(new Origin("shop", "web", "10.0.0.1"), root)
                    .id("first")
                    .build();
            engine.consume(new BlockBuilder().add(tree).seal()).join();
            while (engine.pendingTrees() > 0) {
                Thread.sleep(10);
            }

            ReportResult result = engine.reports().query("roots", new ReportQuery("shop", now, now + 1, Map.of()));
            Map<String, @Nullable Object> row = result.rows().get(0);
            assert "/order/{num}".equals(row.get("name")) && Long.valueOf(1).equals(row.get("count")) : result;
            assert engine.trace("first").isPresent();
        }
    }
}
