package com.example;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.node.Node;
import io.catamount.analyzers.node.StatisticNode;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.Clock;
import io.catamount.consumer.engine.ReportEngine;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The server's reports without the server, and a statistic node. */
public final class BuiltInReports {
    private BuiltInReports() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path log = Files.createTempDirectory(Path.of(arguments[0]), "log");
        long now = System.currentTimeMillis();
        try (ReportEngine engine = new ReportEngine(
                log,
                1 << 30,
                new MemoryStore(),
                BuiltInAnalyzers.all(millis -> SlowThresholds.DEFAULT),
                Clock.SYSTEM)) {
            Span root = Span.builder(SpanKind.TRANSACTION, "SQL", "orders.find", now)
                    .durationMicros(250_000)
                    .build();
            engine.consume(new BlockBuilder()
                            .add(MessageTree.builder(new Origin("shop", "web", "10.0.0.1"), root)
                                    .build())
                            .seal())
                    .join();
            while (engine.pendingTrees() > 0) {
                Thread.sleep(10);
            }

            ReportResult problems = engine.reports().query("problem", new ReportQuery("shop", now, now + 1, Map.of()));
            assert problems.rows().size() == 1 : problems;
        }

        Node node = new StatisticNode(Clock.SYSTEM);
        node.addPassRequest(3);
        assert node.totalPass() == 3;
    }
}
