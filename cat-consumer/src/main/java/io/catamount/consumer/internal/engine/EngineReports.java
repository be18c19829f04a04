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
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The reports of a running engine. */
final class EngineReports extends ReportCatalog {

    private final DomainRegistry domains;
    private final IntakeHistory intake;
    private final Map<String, AnalyzerRunner<?>> runners;

    EngineReports(
            MessageAnalyzerManager analyzers,
            Map<String, AnalyzerRunner<?>> runners,
            IntakeHistory intake,
            DomainRegistry domains,
            Store store) {
        super(analyzers.definitions(), store);
        this.runners = runners;
        this.intake = intake;
        this.domains = domains;
    }

    boolean isDetached(AnalyzerRunner<?> runner) {
        return runner.isDetached(intake.dueTrees());
    }

    @Override
    public Set<String> openDomains() {
        return domains.domains();
    }

    @Override
    public ReportResult answer(String analyzer, ReportQuery query) {
        AnalyzerRunner<?> runner = requireNonNull(runners.get(analyzer));
        return runner.ask(() -> runner.report().query(query, intake.dueTrees(LocalReport.receivedBy(query))));
    }

    /** A report that this server lacks is answered for no partition. */
    UnsavedAnswer unsaved(UnsavedQuestion question) {
        AnalyzerRunner<?> runner = runners.get(question.getAnalyzer());
        return runner == null
                ? UnsavedAnswer.getDefaultInstance()
                : runner.ask(() -> runner.report().unsaved(question, intake.dueTrees(question.getReceivedByMillis())));
    }

    Set<String> linkedTraces(String domain, long hourMillis) {
        Set<String> ids = new HashSet<>();
        for (AnalyzerRunner<?> runner : runners.values()) {
            if (!isDetached(runner)) {
                runner.guarded(() -> ids.addAll(runner.ask(() -> runner.report().linkedTraces(domain, hourMillis))));
            }
        }
        return ids;
    }
}
