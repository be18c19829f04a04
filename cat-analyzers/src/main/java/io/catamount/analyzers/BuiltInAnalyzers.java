package io.catamount.analyzers;

import io.catamount.analyzers.internal.business.BusinessAnalyzer;
import io.catamount.analyzers.internal.cross.CrossAnalyzer;
import io.catamount.analyzers.internal.dependency.DependencyAnalyzer;
import io.catamount.analyzers.internal.event.EventAnalyzer;
import io.catamount.analyzers.internal.heartbeat.HeartbeatAnalyzer;
import io.catamount.analyzers.internal.instance.InstanceAnalyzer;
import io.catamount.analyzers.internal.matrix.MatrixAnalyzer;
import io.catamount.analyzers.internal.problem.ProblemAnalyzer;
import io.catamount.analyzers.internal.state.StateAnalyzer;
import io.catamount.analyzers.internal.storage.StorageAnalyzer;
import io.catamount.analyzers.internal.top.TopAnalyzer;
import io.catamount.analyzers.internal.transaction.TransactionAnalyzer;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.function.LongFunction;

/** The analyzers that every server runs. CAT's dump is the message log itself. */
public final class BuiltInAnalyzers {
    private BuiltInAnalyzers() {}

    /** The thresholds are those for trees received at a given time. */
    public static List<AnalyzerDefinition<?>> all(LongFunction<SlowThresholds> slow) {
        return List.of(
                new TransactionAnalyzer(),
                new EventAnalyzer(),
                new StateAnalyzer(),
                new ProblemAnalyzer(slow),
                new HeartbeatAnalyzer(),
                new BusinessAnalyzer(),
                new CrossAnalyzer(),
                new DependencyAnalyzer(),
                new MatrixAnalyzer(),
                new StorageAnalyzer(slow),
                new TopAnalyzer(slow),
                new InstanceAnalyzer());
    }
}
