package io.catamount.consumer.internal.engine;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.period.CountedReport;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.query.LocalReport;
import io.catamount.consumer.internal.table.PartCompactor;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.store.Resolution;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One report of a running engine: its queries and the upkeep of its stored parts. Safe for any thread, but only one may {@link #compact}. */
final class RunningReport<C extends Cell<C>> {
    private static final Logger LOG = LoggerFactory.getLogger(RunningReport.class);

    final AnalyzerRunner runner;
    final LocalReport<C> local;
    private final CountedReport<C> counted;
    private final StoredReport<C> stored;
    private final PartCompactor<C> compactor;
    private final LogThrottle logThrottle;

    /** What the last whole compaction had before it. Listing the unmerged parts is costly, and only these bring more work. */
    private volatile List<Object> compacted = List.of();

    RunningReport(AnalyzerRunner runner, Checkpointer.Member<C> member, LocalReport<C> local, Clock clock) {
        this.runner = runner;
        this.local = local;
        counted = member.report();
        stored = member.stored();
        compactor = new PartCompactor<>(stored);
        logThrottle = new LogThrottle(clock);
    }

    void setNarrow(boolean narrow) {
        stored.setNarrow(narrow);
    }

    /** For a plug-in's report it waits only so long. */
    <T> T ask(Supplier<T> query) {
        PluginThreads plugin = runner.pluginThreads;
        return plugin == null ? query.get() : plugin.ask(query);
    }

    /** Merges the stored parts of these domains. For a plug-in it only starts the work. */
    void compact(Predicate<String> domains, long settledMillis, BooleanSupplier abort) {
        List<Object> state = List.of(runner.savedPosition(), Resolution.MINUTE.floor(settledMillis), domains);
        if (state.equals(compacted)) {
            return;
        }
        Runnable work = () -> {
            compactor.run(domains, settledMillis, abort);
            compacted = state;
        };
        PluginThreads plugin = runner.pluginThreads;
        if (plugin == null) {
            work.run();
        } else {
            plugin.inBackground(() -> guarded(work));
        }
    }

    /** Runs work that calls into the analyzer's cells. If a plug-in's code throws, that goes no further. */
    void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            if (!runner.isPlugin()) {
                throw e;
            }
            if (logThrottle.allows()) {
                LOG.error("The {} plug-in could not read or merge its stored report", counted.name(), e);
            }
        }
    }

    EngineState.Analyzer state(long acceptedTrees, IntakeHistory intake) {
        long analyzed = runner.group().analyzedTrees();
        return new EngineState.Analyzer(
                counted.name(),
                runner.isPlugin(),
                Math.max(0, acceptedTrees - analyzed),
                intake.lagSeconds(analyzed),
                counted.gaps().treesSetAside(),
                runner.problem(),
                runner.isWaitingForStore());
    }
}
