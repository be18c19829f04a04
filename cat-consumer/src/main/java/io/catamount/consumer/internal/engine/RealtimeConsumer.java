package io.catamount.consumer.internal.engine;

import io.catamount.common.block.Block;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.index.BlockIndex;
import io.catamount.consumer.internal.period.AnalysisPool;
import io.catamount.consumer.internal.period.DomainRegistry;
import io.catamount.consumer.internal.period.PeriodManager;
import io.catamount.consumer.internal.period.PeriodStrategy;
import io.catamount.consumer.internal.retention.RetentionEnforcer;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.schema.UnsavedQuestion;
import io.catamount.consumer.report.Reports;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The period engine: it puts blocks in the log, runs every analyzer over the log, and checkpoints them.
 *
 * <p>It keeps no timer. Its owner calls {@link #tick} about once a second and {@link #compact} now and then.
 */
public final class RealtimeConsumer implements MessageConsumer, RetentionEnforcer.Analyzers, AutoCloseable {
    private static final Duration DRAIN = Duration.ofSeconds(10);
    private static final Duration PLUGIN_GRACE = Duration.ofSeconds(2);
    private static final Duration LAST_CHECKPOINT = Duration.ofSeconds(10);
    private static final long AFTER_MINUTE_MILLIS = 1_000;

    private final MessageLog log;
    private final List<AnalyzerRunner> runners;
    private final EngineReports reports;
    private final IntakeHistory intake;
    private final BacklogLimit backlog;
    private final List<AnalyzerRunner> builtIn;
    private final PeriodManager periods;
    private final RetentionWatermarks watermarks;
    private final List<DomainRegistry> registries;
    private final AnalysisPool pool;
    private final Clock clock;
    private final RecentRefusals recentRefusals = new RecentRefusals();
    private final LogPosition endAtStart;
    private final long checkpointNanos;
    private long lastCheckpointNanos;
    private long lastCheckpointSlot;
    private volatile boolean recovered;
    private volatile boolean closed;
    private volatile boolean compactionStopped;
    private volatile Predicate<String> domainsToCompact = any -> true;

    /** Trees read whose block has not come yet. It changes under the same lock as the totals, so the tree counts add up. */
    private long announced;

    private long countedSoFar;

    RealtimeConsumer(
            MessageLog log,
            List<AnalyzerRunner> runners,
            EngineReports reports,
            IntakeHistory intake,
            PeriodManager periods,
            RetentionWatermarks watermarks,
            List<DomainRegistry> registries,
            AnalysisPool pool,
            Duration checkpointInterval,
            Clock clock) {
        this.log = log;
        this.runners = runners;
        this.reports = reports;
        this.periods = periods;
        this.watermarks = watermarks;
        this.registries = registries;
        this.pool = pool;
        this.clock = clock;
        this.intake = intake;
        builtIn = runners.stream().filter(runner -> !runner.isPlugin()).toList();
        backlog = new BacklogLimit(clock.nanos(), log.totals().accepted(), countedByBuiltIn());
        endAtStart = log.end();
        checkpointNanos = checkpointInterval.toNanos();
        lastCheckpointNanos = clock.nanos();
        lastCheckpointSlot = checkpointSlot();
    }

    /** A checkpoint soon after a minute's end leaves little of that minute for a second part, or for alerts to replay. */
    private long checkpointSlot() {
        return Math.floorDiv(clock.millis() - AFTER_MINUTE_MILLIS, Math.max(1, checkpointNanos / 1_000_000));
    }

    public void start() {
        tick();
        runners.forEach(AnalyzerRunner::start);
    }

    @Override
    public void prepare(Block block) {
        if (block.receivedTrees() > 0) {
            watermarks.noteReceived(BlockIndex.of(block).firstMillis());
        }
    }

    @Override
    public CompletableFuture<Void> consume(Block block) {
        prepare(block);
        return append(block);
    }

    private synchronized CompletableFuture<Void> append(Block block) {
        block.refusals().forEach(refusal -> recentRefusals.add(refusal, clock.millis()));
        announced = Math.max(0, announced - block.treesAndRefusals());
        return log.append(block);
    }

    @Override
    public boolean hasRoom() {
        return log.hasRoom() && backlog.allows(log.totals().accepted(), countedByBuiltIn());
    }

    private long countedByBuiltIn() {
        long counted = log.totals().accepted();
        for (AnalyzerRunner runner : builtIn) {
            counted = Math.min(counted, runner.group().analyzedTrees());
        }
        return counted;
    }

    @Override
    public synchronized void announce(int trees) {
        announced += trees;
    }

    public Reports reports() {
        return reports;
    }

    @Override
    public Set<String> linkedTraces(String domain, long hourMillis) {
        return reports.linkedTraces(domain, hourMillis);
    }

    /** Answers a question of {@link ClusterReports}. */
    public byte[] unsaved(byte[] question) throws IOException {
        return reports.unsaved(UnsavedQuestion.parseFrom(question)).toByteArray();
    }

    public Set<String> openDomains() {
        return reports.openDomains();
    }

    /** The first offset of the partition that some analyzer has not saved, plug-ins that have failed aside. */
    public long firstUnsaved(int partition) {
        return attached()
                .mapToLong(runner -> runner.savedPosition().nextOffset(partition))
                .min()
                .orElse(0);
    }

    /** Whether an analyzer has lost its lease, and so has stopped for good. */
    public boolean isFenced() {
        return runners.stream().anyMatch(AnalyzerRunner::isFenced);
    }

    /** A sentence for the log's writer and each built-in analyzer, if it has stopped on an error. */
    public List<String> stoppedThreads() {
        Optional<String> writer = log.problem().filter(any -> log.hasStopped());
        return Stream.concat(
                        writer.map(why -> "Intake is held back: " + why).stream(),
                        builtIn.stream().flatMap(runner -> runner.stopped().stream()))
                .toList();
    }

    /** Leaves the parts of other domains for other servers to merge. */
    public void compactOnly(Predicate<String> domains) {
        domainsToCompact = domains;
    }

    /** Opens and ends periods, and starts a checkpoint when one is due. It does not wait for anything. */
    public synchronized void tick() {
        long now = clock.nanos();
        boolean periodEnded = periods.tick(clock.millis());
        long slot = checkpointSlot();
        if (periodEnded || slot != lastCheckpointSlot || now - lastCheckpointNanos >= checkpointNanos) {
            lastCheckpointSlot = slot;
            lastCheckpointNanos = now;
            registries.forEach(registry -> registry.forgetSilent(clock.millis()));
            checkpointSoon();
        }
        pool.replaceStalledThreads();
        intake.tick(log.totals().accepted());
        backlog.tick(
                now,
                log.totals().accepted(),
                countedByBuiltIn(),
                builtIn.stream().anyMatch(AnalyzerRunner::isStalled));
        runners.stream().filter(AnalyzerRunner::isPlugin).forEach(AnalyzerRunner::releaseLog);
    }

    /** Completes once all that has been counted so far is in the store. */
    public CompletableFuture<Void> checkpoint() {
        return CompletableFuture.allOf(
                attached().map(AnalyzerRunner::checkpoint).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void checkpointSoon() {
        runners.forEach(AnalyzerRunner::checkpointSoon);
    }

    @Override
    public void narrowReports(boolean narrow) {
        reports.all().forEach(report -> report.setNarrow(narrow));
    }

    /** Merges the parts that checkpoints have added to the store, which keeps queries quick and the store small. */
    public void compact() {
        compact(false);
    }

    /** Has a long compaction return early, so that a shutdown need not wait for it. The next start carries on. */
    public void stopCompacting() {
        compactionStopped = true;
    }

    /** The same as {@link #compact} for the plug-ins' reports. It only starts the work, on their own threads. */
    void compactPlugins() {
        compact(true);
    }

    private void compact(boolean plugins) {
        long settled = PeriodStrategy.settledAt(clock.millis());
        for (RunningReport<?> report : reports.all()) {
            if (report.runner.isPlugin() == plugins) {
                report.compact(domainsToCompact, settled, () -> closed || compactionStopped);
            }
        }
    }

    private Stream<AnalyzerRunner> attached() {
        return runners.stream().filter(runner -> !reports.isDetached(runner));
    }

    public EngineState state() {
        // Progress is read before the totals, so that it can never be ahead of them.
        long analyzed = attached()
                .mapToLong(runner -> runner.group().analyzedTrees())
                .min()
                .orElse(Long.MAX_VALUE);
        TreeTotals totals;
        long received;
        long counted;
        synchronized (this) {
            totals = log.totals();
            received = totals.total() + announced;
            // The count never falls, even when a plug-in that was detached is waited for again.
            counted = Math.max(countedSoFar, Math.min(analyzed, totals.accepted()));
            countedSoFar = counted;
        }
        recovered = recovered
                || (counted >= endAtStart.trees()
                        && builtIn.stream()
                                .allMatch(runner -> runner.group().position().reaches(endAtStart)));
        long pending = received - counted - totals.duplicates() - totals.refused();
        return new EngineState(
                new EngineState.TreeCounts(
                        received, counted, totals.duplicates(), totals.refused(), pending, totals.refusedByReason()),
                recovered,
                !hasRoom(),
                log.problem().orElse(null),
                periods.openPeriods(),
                reports.all().stream()
                        .map(report -> report.state(totals.accepted(), intake))
                        .toList(),
                recentRefusals.latestFirst());
    }

    /** Counts what the log still holds and saves every open period. Close the log first, so that it has an end. */
    @Override
    public void close() throws IOException, InterruptedException {
        if (closed) {
            return;
        }
        closed = true;
        long drained = System.nanoTime() + DRAIN.toNanos();
        runners.forEach(runner -> runner.stop(drained));
        List<String> problems = new ArrayList<>();
        for (AnalyzerRunner runner : runners) {
            if (!runner.isPlugin()) {
                runner.awaitStop(drained + LAST_CHECKPOINT.toNanos()).ifPresent(problems::add);
            }
        }
        // A plug-in that has not saved only replays more at the next start.
        long graceEnd = System.nanoTime() + PLUGIN_GRACE.toNanos();
        for (AnalyzerRunner runner : runners) {
            if (runner.isPlugin()) {
                runner.awaitStop(graceEnd);
            }
        }
        if (!problems.isEmpty()) {
            throw new IOException("the next start will count again from the log, as " + String.join("; ", problems));
        }
    }
}
