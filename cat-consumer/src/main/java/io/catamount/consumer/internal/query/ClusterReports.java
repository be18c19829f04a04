package io.catamount.consumer.internal.query;

import static java.util.Objects.requireNonNull;

import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.table.ReportCache;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The reports of a cluster, as any of its servers answers for them. */
public final class ClusterReports extends ReportCatalog implements AutoCloseable {
    /** The servers that count. Those that do not answer are left out. */
    public interface Owners {
        int partitions();

        /** Each one's {@link RealtimeConsumer#unsaved}. */
        List<byte[]> unsaved(byte[] question);

        /** All of their {@link RealtimeConsumer#openDomains}. */
        Set<String> openDomains();
    }

    private final Owners owners;
    private final Map<String, ClusterReport<?>> reports = new HashMap<>();
    private final Map<String, PluginThreads> pluginThreads = new HashMap<>();

    public ClusterReports(
            MessageAnalyzerManager analyzers,
            Owners owners,
            Store store,
            RetentionWatermarks horizons,
            ReportLimits limits,
            Clock clock) {
        super(analyzers, store);
        this.owners = owners;
        ClusterReport.Parts parts = new ClusterReport.Parts(
                owners::unsaved, owners::partitions, store, new ReportCache(), horizons, limits, clock);
        for (AnalyzerDefinition<?> definition : analyzers.definitions()) {
            reports.put(definition.name(), new ClusterReport<>(definition, parts));
            if (analyzers.isPlugin(definition.name())) {
                pluginThreads.put(definition.name(), new PluginThreads(definition.name(), 1, clock));
            }
        }
    }

    @Override
    public Set<String> openDomains() {
        return owners.openDomains();
    }

    @Override
    public ReportResult answer(String analyzer, ReportQuery query) {
        ClusterReport<?> report = requireNonNull(reports.get(analyzer));
        PluginThreads ownThreads = pluginThreads.get(analyzer);
        return ownThreads == null ? report.query(query) : ownThreads.ask(() -> report.query(query));
    }

    @Override
    public void close() {
        pluginThreads.values().forEach(PluginThreads::abandon);
    }
}
