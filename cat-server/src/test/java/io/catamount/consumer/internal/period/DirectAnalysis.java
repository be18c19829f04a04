package io.catamount.consumer.internal.period;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.records.Recorder;
import io.catamount.consumer.internal.table.ChangeFiler;
import io.catamount.consumer.internal.table.ChangeScope;
import io.catamount.consumer.internal.table.ReplayedCells;
import io.catamount.consumer.internal.table.ReportChanges;
import io.catamount.consumer.names.NameRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a block through every analyzer on this thread, where the engine would set a failure aside. */
public final class DirectAnalysis {
    private DirectAnalysis() {}

    public static void run(LogEntry entry) {
        BuiltInAnalyzers.all(received -> SlowThresholds.DEFAULT).forEach(definition -> run(definition, entry));
    }

    private static <C extends Cell<C>> void run(AnalyzerDefinition<C> definition, LogEntry entry) {
        long growthBytes = MemoryPlan.ofThisJvm().blockGrowthBytes();
        ReportChanges<C> changes = new ReportChanges<>(definition.shape(), growthBytes);
        Recorder recorder =
                definition instanceof RecordedDefinition<C> recorded ? recorded.newRecorder(growthBytes) : null;
        MessageAnalyzer analyzer = recorder == null ? definition.newAnalyzer(changes) : recorder::record;
        BlockDistributor distributor = new BlockDistributor(
                1, definition.spanKinds(), Set.of(definition.join()), new DomainRegistry(100, Map.of(), 0));
        for (TaskBatch[] batches : distributor.distribute(entry, incident -> {}).values()) {
            BatchView view = new BatchView(batches[0], NameRules.DEFAULT);
            for (int place = 0; place < batches[0].size(); place++) {
                view.moveTo(batches[0].tree(place));
                analyzer.analyze(view);
            }
        }
        ChangeFiler<C> filer =
                new ChangeFiler<>(definition.shape(), ChangeScope.ALL, (domain, peer) -> peer, change -> {
                    ByteSink stored = new ByteSink();
                    change.cell().writeTo(stored);
                    C cell = definition.shape().readCell(new ByteSource(stored.toByteArray()));
                    cell.merge(change.cell());
                    cell.describe(new HashMap<>(), 60);
                    cell.describeInDetail(new HashMap<>());
                });
        changes.domains().forEach(domain -> changes.file(domain, filer));
        for (String domain : recorder == null ? Set.<String>of() : recorder.domains()) {
            for (Recorder.Run run : recorder.runsOf(domain, null, Long.MIN_VALUE, Long.MAX_VALUE)) {
                ReplayedCells<C> cells = new ReplayedCells<>((RecordedDefinition<C>) definition, filer, domain);
                run.replay(List.of(cells), cells::file);
            }
        }
    }
}
