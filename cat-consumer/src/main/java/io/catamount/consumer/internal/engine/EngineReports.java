package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.query.ReportCatalog;
import io.catamount.consumer.internal.schema.UnsavedAnswer;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The reports of a running engine. */
final class EngineReports extends ReportCatalog {
    private static final long OVERDUE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final MessageLog log;
    private final DomainRegistry domains;
    private final Clock clock;
    private final Map<String, AnalyzerRunner<?>> runners;

    /** How many trees the log had accepted at each of the last few ticks, oldest first. */
    private final Deque<Sample> samples = new ArrayDeque<>();

    /** The trees that have had time enough to be counted. At the start, all that the log holds. */
    private volatile long dueTrees;

    private record Sample(long nanos, long accepted) {}

    EngineReports(
            MessageAnalyzerManager analyzers,
            Map<String, AnalyzerRunner<?>> runners,
            MessageLog log,
            DomainRegistry domains,
            Store store,
            Clock clock) {
        super(analyzers.definitions(), store);
        this.runners = runners;
        this.log = log;
        this.domains = domains;
        this.clock = clock;
        this.dueTrees = log.totals().accepted();
    }

    synchronized void tick() {
        long now = clock.nanos();
        if (samples.isEmpty() || samples.getLast().nanos != now) {
            samples.add(new Sample(now, log.totals().accepted()));
        }
        while (now - samples.element().nanos >= OVERDUE_NANOS) {
            dueTrees = samples.remove().accepted;
        }
    }

    boolean isDetached(AnalyzerRunner<?> runner) {
        return runner.isDetached(dueTrees);
    }

    @Override
    public Set<String> openDomains() {
        return domains.domains();
    }

    @Override
    public ReportResult answer(String analyzer, ReportQuery query) {
        AnalyzerRunner<?> runner = requireNonNull(runners.get(analyzer));
        return runner.ask(() -> runner.report().query(query, dueTrees));
    }

    /** A report that this server lacks is answered for no partition. */
    UnsavedAnswer unsaved(UnsavedQuestion question) {
        AnalyzerRunner<?> runner = runners.get(question.getAnalyzer());
        return runner == null
                ? UnsavedAnswer.getDefaultInstance()
                : runner.ask(() -> runner.report().unsaved(question, dueTrees));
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
