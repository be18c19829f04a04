package io.catamount.consumer.internal.engine;

import io.catamount.common.id.IdGenerator;
import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.checkpoint.AnalyzerLeases;
import io.catamount.consumer.internal.checkpoint.Checkpoint;
import io.catamount.consumer.internal.checkpoint.Checkpointer;
import io.catamount.consumer.internal.checkpoint.PartIds;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.AnalysisPool;
import io.catamount.consumer.internal.period.AnalyzerGaps;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.HeapBudget;
import io.catamount.consumer.internal.period.PeriodManager;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.query.ClusterReports;
import io.catamount.consumer.internal.query.LocalReport;
import io.catamount.consumer.internal.query.ReportAnswerer;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Assembles {@link RealtimeConsumer}s, and owns what outlives each: the analysis pool and the ids of report parts. A
 * server of a cluster makes a new consumer whenever its partitions change. Close it after the last consumer.
 */
public final class ConsumerFactory implements AutoCloseable {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration COMPACTION = Duration.ofSeconds(5);

    private final EngineSettings settings;
    private final Store store;
    private final RetentionWatermarks watermarks;
    private final Clock clock;
    private final IdGenerator partIds;
    private final AnalysisPool pool;

    public ConsumerFactory(EngineSettings settings, Store store, RetentionWatermarks watermarks, Clock clock) {
        this.settings = settings;
        this.store = store;
        this.watermarks = watermarks;
        this.clock = clock;
        partIds = PartIds.of(settings.node(), store, clock);
        pool = new AnalysisPool(settings.threads(), clock);
    }

    /** Claims the analyzers' leases in the store. They begin to read at {@link RealtimeConsumer#start}. */
    public RealtimeConsumer newConsumer(MessageLog log) {
        return new Assembly(log).newConsumer();
    }

    /** Answers for a whole cluster, from the store and the unsaved changes of the partitions' owners. */
    public ClusterReports newClusterReports(ClusterReports.Owners owners) {
        ReportCache cache = new ReportCache(settings.memory().reportCacheBytes());
        return new ClusterReports(
                settings.analyzers().definitions(),
                settings.analyzers()::isPlugin,
                definition -> answererOf(storedReport(definition.name(), definition.shape()), cache),
                owners,
                store,
                clock);
    }

    /** Ticks and compacts whichever consumer is current, and reports its stopped threads to the tasks' supervisor. */
    public void schedule(PeriodicTasks tasks, Supplier<Optional<RealtimeConsumer>> current) {
        tasks.supervisor()
                .watch(() -> current.get().map(RealtimeConsumer::stoppedThreads).orElse(List.of()));
        tasks.repeat(
                "periods",
                Collections.min(List.of(TICK, settings.checkpointInterval())),
                () -> current.get().ifPresent(RealtimeConsumer::tick));
        tasks.repeat("compaction", COMPACTION, () -> current.get().ifPresent(RealtimeConsumer::compact));
        tasks.repeat("plugin-compaction", COMPACTION, () -> current.get().ifPresent(RealtimeConsumer::compactPlugins));
    }

    @Override
    public void close() throws InterruptedException, TimeoutException {
        pool.close();
    }

    private <C extends Cell<C>> StoredReport<C> storedReport(String name, ReportShape<C> shape) {
        return new StoredReport<>(name, shape, settings.limits(), store, partIds::next);
    }

    private <C extends Cell<C>> ReportAnswerer<C> answererOf(StoredReport<C> stored, ReportCache cache) {
        return new ReportAnswerer<>(stored, cache, watermarks, clock);
    }

    /** The making of one consumer. Its fields are what that consumer's analyzers share. */
    private final class Assembly {
        private final MessageLog log;
        private final MessageAnalyzerManager analyzers = settings.analyzers();
        private final PeriodManager periods = new PeriodManager();
        private final DomainRegistry domains =
                new DomainRegistry(settings.limits().domains(), store.domains(), clock.millis());
        private final DomainRegistry peers =
                new DomainRegistry(settings.limits().domains(), Map.of(), clock.millis());
        private final HeapBudget budget =
                new HeapBudget(settings.memory(), analyzers.definitions().size());
        private final ReportCache cache = new ReportCache(settings.memory().reportCacheBytes());

        /** Making parts takes as much heap again as the changes, so not all analyzers may checkpoint at once. */
        private final Semaphore checkpoints = new Semaphore(Math.max(1, settings.threads() / 2), true);

        private @Nullable AnalyzerLeases firstLeases;

        Assembly(MessageLog log) {
            this.log = log;
        }

        RealtimeConsumer newConsumer() {
            Map<String, AnalyzerRunner<?>> runners = new TreeMap<>();
            analyzers.definitions().forEach(definition -> runners.put(definition.name(), newRunner(definition)));
            IntakeHistory intake = new IntakeHistory(log.totals().accepted(), clock);
            EngineReports reports = new EngineReports(analyzers, runners, intake, domains, store);
            return new RealtimeConsumer(
                    log,
                    runners,
                    reports,
                    intake,
                    periods,
                    List.of(domains, peers),
                    pool,
                    settings.checkpointInterval(),
                    clock);
        }

        /** A plug-in may hang, so it shares no thread, no room for blocks and no checkpoint permit with the others. */
        private <C extends Cell<C>> AnalyzerRunner<C> newRunner(AnalyzerDefinition<C> definition) {
            String name = definition.name();
            AnalyzerLeases leases = new AnalyzerLeases(store, log.leaseNames(name));
            firstLeases = firstLeases == null ? leases : firstLeases;
            Checkpoint saved = definition.countsStoredTrees() ? leases.saved() : leases.savedOrBeside(firstLeases);
            PluginThreads plugin = analyzers.isPlugin(name) ? new PluginThreads(name, definition.tasks(), clock) : null;
            TaskGroup<C> group = new TaskGroup<>(
                    definition,
                    saved.position(),
                    new AnalyzerGaps(saved.incidents()),
                    periods,
                    domains,
                    plugin == null ? pool : plugin.tasks,
                    settings.names(),
                    plugin == null ? budget : budget.forPlugin(),
                    clock);
            StoredReport<C> stored = storedReport(name, group.shape());
            Checkpointer<C> checkpointer = new Checkpointer<>(
                    group, stored, leases, domains, peers, plugin == null ? checkpoints : new Semaphore(1), clock);
            LocalReport<C> report =
                    new LocalReport<>(group, checkpointer, answererOf(stored, cache), domains, log::isBehind);
            return new AnalyzerRunner<>(name, plugin, log, group, checkpointer, stored, report, clock);
        }
    }
}
