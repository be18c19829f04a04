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
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.AnalysisPool;
import io.catamount.consumer.internal.period.AnalyzerGaps;
import io.catamount.consumer.internal.period.CountedReport;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.HeapBudget;
import io.catamount.consumer.internal.period.PeriodManager;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.period.TaskGroup;
import io.catamount.consumer.internal.query.ClusterReports;
import io.catamount.consumer.internal.query.ImportGaps;
import io.catamount.consumer.internal.query.LocalReport;
import io.catamount.consumer.internal.query.ReportAnswerer;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

    /** The reports that show that a service, or an environment, was counted: by when trees came, and by when calls began. */
    private static final List<String> COUNTED = List.of("state", "top");

    private final EngineSettings settings;
    private final Store store;
    private final RetentionWatermarks watermarks;
    private final Clock clock;
    private final IdGenerator partIds;
    private final AnalysisPool pool;
    private final List<StoredReport<?>> witnesses = new ArrayList<>();
    private final ImportGaps importGaps;
    private final long startedMillis;

    public ConsumerFactory(EngineSettings settings, Store store, RetentionWatermarks watermarks, Clock clock) {
        this.settings = settings;
        this.store = store;
        this.watermarks = watermarks;
        this.clock = clock;
        partIds = PartIds.of(settings.node(), store, clock);
        for (AnalyzerDefinition<?> definition : settings.analyzers().definitions()) {
            if (definition instanceof ImportableDefinition<?> || COUNTED.contains(definition.name())) {
                witnesses.add(storedReport(definition.name(), definition.shape()));
            }
        }
        importGaps = new ImportGaps(store, witnesses, clock);
        startedMillis = clock.millis();
        pool = new AnalysisPool(settings.threads(), clock);
    }

    /** Claims the analyzers' leases in the store. They begin to read at {@link RealtimeConsumer#start}. */
    public RealtimeConsumer newConsumer(MessageLog log) {
        return new Assembly(log).newConsumer();
    }

    /** Answers for a whole cluster, from the store and the unsaved changes of the partitions' owners. */
    public ClusterReports newClusterReports(ClusterReports.Owners owners) {
        ReportCache cache = new ReportCache(settings.memory().reportCacheBytes(), clock);
        return new ClusterReports(
                settings.analyzers().definitions(),
                settings.analyzers()::isPlugin,
                definition -> answererOf(storedReport(definition.name(), definition.shape()), cache),
                owners,
                store,
                clock);
    }

    /** Writes to the store alone, so it serves whichever consumer is current. */
    public HistoryImporter newHistoryImporter() {
        Map<String, HistoryImporter.Target<?>> targets = new TreeMap<>();
        for (AnalyzerDefinition<?> definition : settings.analyzers().definitions()) {
            if (definition instanceof ImportableDefinition<?> importable) {
                targets.put(definition.name(), importTarget(importable));
            }
        }
        return new HistoryImporter(targets, witnesses, store, () -> watermarks.recordsBegin(startedMillis));
    }

    private <C extends Cell<C>> HistoryImporter.Target<C> importTarget(ImportableDefinition<C> definition) {
        return new HistoryImporter.Target<>(storedReport(definition.name(), definition.shape()), definition);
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
        return new ReportAnswerer<>(stored, cache, watermarks, importGaps, clock);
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
        private final ReportCache cache = new ReportCache(settings.memory().reportCacheBytes(), clock);
        private final Map<String, RunningReport<?>> running = new TreeMap<>();
        private @Nullable AnalyzerLeases firstLeases;

        Assembly(MessageLog log) {
            this.log = log;
        }

        RealtimeConsumer newConsumer() {
            // Any analyzer but our own may be slow, and so has a cursor to itself.
            Map<String, List<Checkpointer.Member<?>>> groups = new TreeMap<>();
            for (AnalyzerDefinition<?> definition : analyzers.definitions()) {
                boolean shares = definition instanceof BuiltInDefinition && !analyzers.isPlugin(definition.name());
                groups.computeIfAbsent(shares ? "" : definition.name(), name -> new ArrayList<>())
                        .add(claim(definition));
            }
            HeapBudget budget = new HeapBudget(settings.memory(), groups.size());
            List<AnalyzerRunner> runners = groups.values().stream()
                    .map(members -> newRunner(members, budget))
                    .toList();
            IntakeHistory intake = new IntakeHistory(log.totals().accepted(), clock);
            EngineReports reports = new EngineReports(analyzers, running, intake, domains, store);
            return new RealtimeConsumer(
                    log,
                    runners,
                    reports,
                    intake,
                    periods,
                    watermarks,
                    List.of(domains, peers),
                    pool,
                    settings.checkpointInterval(),
                    clock);
        }

        private <C extends Cell<C>> Checkpointer.Member<C> claim(AnalyzerDefinition<C> definition) {
            AnalyzerLeases leases = AnalyzerLeases.claim(store, log.leaseNames(definition.name()));
            firstLeases = firstLeases == null ? leases : firstLeases;
            Checkpoint saved = definition.countsStoredTrees() ? leases.saved() : leases.savedOrBeside(firstLeases);
            CountedReport<C> report =
                    new CountedReport<>(definition, saved.position(), new AnalyzerGaps(saved.incidents()));
            return new Checkpointer.Member<>(report, storedReport(report.name(), report.shape()), leases);
        }

        /** A plug-in may hang, so it shares no thread and no room for blocks with the others. */
        private AnalyzerRunner newRunner(List<Checkpointer.Member<?>> members, HeapBudget budget) {
            List<CountedReport<?>> reports = members.stream()
                    .<CountedReport<?>>map(Checkpointer.Member::report)
                    .toList();
            CountedReport<?> first = reports.get(0);
            PluginThreads plugin =
                    analyzers.isPlugin(first.name()) ? new PluginThreads(first.name(), first.tasks(), clock) : null;
            TaskGroup group = new TaskGroup(
                    reports, periods, domains, plugin == null ? pool : plugin.tasks, settings.names(), budget, clock);
            Checkpointer checkpointer =
                    new Checkpointer(group, members, store, this::admitsPeer, settings.memory(), clock);
            AnalyzerRunner runner = new AnalyzerRunner(plugin, log, group, checkpointer);
            members.forEach(member -> running.put(member.report().name(), newReport(member, runner, checkpointer)));
            return runner;
        }

        private boolean admitsPeer(String domain) {
            return ReportQuery.isAll(domain)
                    || domains.knows(domain)
                    || peers.admit(domain, 1, clock.millis()).equals(domain);
        }

        private <C extends Cell<C>> RunningReport<C> newReport(
                Checkpointer.Member<C> member, AnalyzerRunner runner, Checkpointer checkpointer) {
            return new RunningReport<>(
                    runner,
                    member,
                    new LocalReport<>(
                            member.report(),
                            runner.group(),
                            checkpointer,
                            answererOf(member.stored(), cache),
                            domains,
                            log::isBehind),
                    clock);
        }
    }
}
