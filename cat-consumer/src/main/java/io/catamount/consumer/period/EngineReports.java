package io.catamount.consumer.period;

import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The reports of a running engine. */
final class EngineReports implements Reports {
    private static final long OVERDUE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Engine engine;
    private final Map<String, AnalyzerRunner<?>> runners;

    /** How many trees the log had accepted at each of the last few ticks, oldest first. */
    private final Deque<Sample> samples = new ArrayDeque<>();

    /** The trees that have had time enough to be counted. At the start, all that the log holds. */
    private volatile long dueTrees;

    private record Sample(long nanos, long accepted) {}

    EngineReports(Engine engine, Map<String, AnalyzerRunner<?>> runners) {
        this.engine = engine;
        this.runners = runners;
        this.dueTrees = engine.log().ledger().accepted();
    }

    synchronized void tick() {
        long now = engine.clock().nanos();
        if (samples.isEmpty() || samples.getLast().nanos != now) {
            samples.add(new Sample(now, engine.log().ledger().accepted()));
        }
        while (now - samples.element().nanos >= OVERDUE_NANOS) {
            dueTrees = samples.remove().accepted;
        }
    }

    boolean isDetached(AnalyzerRunner<?> runner) {
        return runner.isDetached(dueTrees);
    }

    @Override
    public List<String> names() {
        return List.copyOf(runners.keySet());
    }

    @Override
    public boolean isAcrossDomains(String analyzer) {
        return runner(analyzer).group().shape().isAcrossDomains();
    }

    @Override
    public List<String> dimensions(String analyzer) {
        return runner(analyzer).group().shape().dimensions().stream()
                .map(Dimension::name)
                .toList();
    }

    @Override
    public List<String> domains() {
        // The registry first: a domain that it has since let go is in the store by then.
        Set<String> domains = new TreeSet<>(engine.domains().domains());
        domains.addAll(engine.store().domains().keySet());
        return List.copyOf(domains);
    }

    @Override
    public ReportResult query(String analyzer, ReportQuery query) {
        AnalyzerRunner<?> runner = runner(analyzer);
        if (query.domain().equals(ReportQuery.ALL_DOMAINS) && !isAcrossDomains(analyzer)) {
            throw new BadQueryException("the " + analyzer + " report needs a domain");
        }
        return runner.ask(
                () -> runner.report().query(query, dueTrees - runner.group().analyzedTrees()));
    }

    private AnalyzerRunner<?> runner(String analyzer) {
        AnalyzerRunner<?> runner = runners.get(analyzer);
        if (runner == null) {
            throw new BadQueryException("there is no report named \"" + analyzer + "\"");
        }
        return runner;
    }

    @Override
    public Set<String> linkedTraces(String domain, long hourMillis) {
        Set<String> ids = new HashSet<>();
        for (AnalyzerRunner<?> runner : runners.values()) {
            if (!isDetached(runner)) {
                runner.containing(
                        () -> ids.addAll(runner.ask(() -> runner.report().linkedTraces(domain, hourMillis))));
            }
        }
        return ids;
    }
}
