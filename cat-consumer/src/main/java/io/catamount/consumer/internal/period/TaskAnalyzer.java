package io.catamount.consumer.internal.period;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.internal.table.ReportChanges;
import org.jspecify.annotations.Nullable;

/** One report's analyzer within one task, and the cells that it has counted. The task's lock guards it. */
final class TaskAnalyzer<C extends Cell<C>> {
    final CountedReport<C> report;
    final ReportChanges<C> changes;
    private final boolean wantsAll;
    private @Nullable MessageAnalyzer analyzer;

    TaskAnalyzer(CountedReport<C> report, long blockGrowthBytes) {
        this.report = report;
        this.changes = new ReportChanges<>(report.shape, blockGrowthBytes);
        this.wantsAll = report.kinds.length == SpanKind.values().length;
    }

    boolean wants(Block block) {
        return block.join() == Join.JOIN_NONE || block.join() == report.join;
    }

    boolean wants(Spans spans, int tree) {
        return wantsAll || BlockDistributor.hasAny(spans, tree, report.kinds);
    }

    MessageAnalyzer analyzer() {
        if (analyzer == null) {
            analyzer = report.definition.newAnalyzer(changes);
        }
        return analyzer;
    }
}
