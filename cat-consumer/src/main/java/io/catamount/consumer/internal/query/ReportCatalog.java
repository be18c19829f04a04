package io.catamount.consumer.internal.query;

import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the reports' definitions say of them, wherever their counts come from. */
public abstract class ReportCatalog implements Reports {
    private final Map<String, ReportShape<?>> shapes = new TreeMap<>();
    private final Store store;
    private volatile Set<String> storedDomains = Set.of();

    protected ReportCatalog(List<AnalyzerDefinition<?>> analyzers, Store store) {
        analyzers.forEach(definition -> shapes.put(definition.name(), definition.shape()));
        this.store = store;
    }

    /** The domains that have been counted lately, saved or not. */
    public abstract Set<String> openDomains();

    /** The query is known to suit the report. */
    public abstract ReportResult answer(String analyzer, ReportQuery query);

    @Override
    public final List<String> names() {
        return List.copyOf(shapes.keySet());
    }

    @Override
    public final boolean isAcrossDomains(String analyzer) {
        return shape(analyzer).isAcrossDomains();
    }

    @Override
    public final List<String> dimensions(String analyzer) {
        return shape(analyzer).dimensions().stream().map(Dimension::name).toList();
    }

    @Override
    public final List<String> domains() {
        // The open ones first: a domain that has since been let go is in the store by then.
        Set<String> domains = new TreeSet<>(openDomains());
        try {
            storedDomains = store.domains().keySet();
        } catch (StoreException e) {
            // The last list serves, and each domain's reports say that the store is down.
        }
        domains.addAll(storedDomains);
        return List.copyOf(domains);
    }

    @Override
    public final ReportResult query(String analyzer, ReportQuery query) {
        if (!isAcrossDomains(analyzer) && ReportQuery.isAll(query.domain())) {
            throw new BadQueryException("the " + analyzer + " report needs a domain");
        }
        return answer(analyzer, query);
    }

    private ReportShape<?> shape(String analyzer) {
        ReportShape<?> shape = shapes.get(analyzer);
        if (shape == null) {
            throw new BadQueryException("there is no report named \"" + analyzer + "\"");
        }
        return shape;
    }
}
