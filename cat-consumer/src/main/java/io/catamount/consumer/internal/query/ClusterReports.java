package io.catamount.consumer.internal.query;

import static java.util.Objects.requireNonNull;

import io.catamount.common.time.Clock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.internal.period.PluginThreads;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The reports of a cluster, as any of its servers answers for them. */
public final class ClusterReports extends ReportCatalog implements AutoCloseable {
    /** The servers that count. Those that do not answer are left out. */
    public interface Owners {
        int partitions();

        /** Each server's {@code UnsavedAnswer} to an {@code UnsavedQuestion}, both as bytes. */
        List<byte[]> unsaved(byte[] question);

        /** The domains that any server has counted lately, saved or not. */
        Set<String> openDomains();
    }

    private final Owners owners;
    private final Map<String, ClusterReport<?>> reports = new HashMap<>();
    private final Map<String, PluginThreads> pluginThreads = new HashMap<>();

    public ClusterReports(
            List<AnalyzerDefinition<?>> analyzers,
            Predicate<String> isPlugin,
            Function<AnalyzerDefinition<?>, ReportAnswerer<?>> answerers,
            Owners owners,
            Store store,
            Clock clock) {
        super(analyzers, store);
        this.owners = owners;
        for (AnalyzerDefinition<?> definition : analyzers) {
            String name = definition.name();
            reports.put(name, new ClusterReport<>(name, answerers.apply(definition), owners, store));
            if (isPlugin.test(name)) {
                pluginThreads.put(name, new PluginThreads(name, 1, clock));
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
