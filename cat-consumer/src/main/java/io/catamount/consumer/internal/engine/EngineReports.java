package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.query.LocalReport;
import io.catamount.consumer.internal.query.ReportCatalog;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Store;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The reports of a running engine. */
final class EngineReports extends ReportCatalog {

    private final DomainRegistry domains;
    private final IntakeHistory intake;
    private final Map<String, RunningReport<?>> reports;

    EngineReports(
            MessageAnalyzerManager analyzers,
            Map<String, RunningReport<?>> reports,
            IntakeHistory intake,
            DomainRegistry domains,
            Store store) {
        super(analyzers.definitions(), store);
        this.reports = reports;
        this.intake = intake;
        this.domains = domains;
    }

    /** By name. */
    Collection<RunningReport<?>> all() {
        return reports.values();
    }

    boolean isDetached(AnalyzerRunner runner) {
        return runner.isDetached(intake.dueTrees());
    }

    @Override
    public Set<String> openDomains() {
        return domains.domains();
    }

    @Override
    public ReportResult answer(String analyzer, ReportQuery query) {
        RunningReport<?> report = requireNonNull(reports.get(analyzer));
        return report.ask(() -> report.local.query(query, intake.dueTrees(LocalReport.receivedBy(query))));
    }

    /** A report that this server lacks is answered for no partition. */
    UnsavedAnswer unsaved(UnsavedQuestion question) {
        RunningReport<?> report = reports.get(question.getAnalyzer());
        return report == null
                ? UnsavedAnswer.getDefaultInstance()
                : report.ask(() -> report.local.unsaved(question, intake.dueTrees(question.getReceivedByMillis())));
    }

    Set<String> linkedTraces(String domain, long hourMillis) {
        Set<String> ids = new HashSet<>();
        for (RunningReport<?> report : reports.values()) {
            if (!isDetached(report.runner)) {
                report.guarded(() -> ids.addAll(report.ask(() -> report.local.linkedTraces(domain, hourMillis))));
            }
        }
        return ids;
    }
}
