package io.catamount.consumer.internal.period;

import io.catamount.common.block.Refusal;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.Join;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.schema.IncidentRecord;
import io.catamount.consumer.report.ReportLimits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shares a block out among one group's tasks: by the hour of each tree's root, then by domain hash. One thread. */
final class BlockDistributor {
    private static final int HOT_TREES = 16_000;

    private final int tasks;
    private final SpanKind[] kinds;
    private final Set<Join> joins;
    private final DomainRegistry registry;

    /** The trees that each task would have had lately, by domain alone. One block may hold few domains, and says little. */
    private final long[] recentTrees;

    private int blocks;

    BlockDistributor(int tasks, Set<SpanKind> kinds, Set<Join> joins, DomainRegistry registry) {
        this.tasks = tasks;
        this.recentTrees = new long[tasks];
        this.kinds = kinds.toArray(SpanKind[]::new);
        this.joins = joins;
        this.registry = registry;
    }

    /** By the start of a period, the batch for each of its tasks that gets one. */
    Map<Long, @Nullable TaskBatch[]> distribute(LogEntry entry, Consumer<IncidentRecord> incidents) {
        if (entry.block().join() != Join.JOIN_NONE
                && !joins.contains(entry.block().join())) {
            return Map.of();
        }
        Trees trees = entry.block().trees();
        DomainAssignment sorting = DomainAssignment.of(entry, registry);
        String[] domains = sorting.domains;
        if (Arrays.asList(domains).contains(ReportLimits.OVERFLOW)) {
            incidents.accept(overflowOf(trees, domains));
        }
        int[] taskOfOrigin = assignTasks(domains, sorting.treesOfOrigin);

        Map<Long, @Nullable TaskBatch[]> byPeriod = new HashMap<>();
        long start = 0;
        @Nullable TaskBatch[] batches = null;
        Spans spans = entry.block().spans();
        boolean wantsAll = kinds.length == SpanKind.values().length;
        // In this order a host's trees are together, so it is looked up once.
        for (int place = 0; place < trees.count(); place++) {
            int tree = spans.treeAt(place);
            if (!wantsAll && !hasAny(spans, tree, kinds)) {
                continue;
            }
            long millis = trees.startMillis(tree);
            if (batches == null || millis < start || millis >= start + PeriodStrategy.DURATION_MILLIS) {
                start = PeriodStrategy.startOf(millis);
                batches = byPeriod.computeIfAbsent(start, hour -> new TaskBatch[tasks]);
            }
            batchOf(batches, taskOfOrigin[trees.originNumber(tree)], entry, sorting)
                    .add(tree);
        }
        for (Refusal refusal : entry.block().refusals()) {
            String domain = refusal.reason().isTimeError()
                    ? registry.admit(refusal.domain(), 1, entry.receivedMillis())
                    : registry.knownOrUnknown(refusal.domain());
            batchAtReceipt(byPeriod, domain, entry, sorting).refusals.add(Map.entry(domain, refusal));
        }
        for (ClientDrop drop : entry.block().clientDrops()) {
            String domain = registry.admit(drop.getDomain(), 1, entry.receivedMillis());
            incidents.accept(IncidentRecord.newBuilder()
                    .setKind(IncidentRecord.Kind.CLIENT_DROP)
                    .setDomain(domain)
                    .setFromMillis(drop.getFromMillis())
                    .setToMillis(drop.getToMillis())
                    .setTrees(drop.getCalls())
                    .build());
            batchAtReceipt(byPeriod, domain, entry, sorting).drops.add(Map.entry(domain, drop));
        }
        return byPeriod;
    }

    static boolean hasAny(Spans spans, int tree, SpanKind[] kinds) {
        for (SpanKind kind : kinds) {
            if (spans.treeHas(tree, kind)) {
                return true;
            }
        }
        return false;
    }

    private int[] assignTasks(String[] domains, int[] treesOfOrigin) {
        int[] taskOfOrigin = new int[domains.length];
        Arrays.setAll(recentTrees, task -> recentTrees[task] - recentTrees[task] / 16);
        for (int origin = 0; origin < domains.length; origin++) {
            taskOfOrigin[origin] = taskOf(domains[origin]);
            recentTrees[taskOfOrigin[origin]] += treesOfOrigin[origin];
        }
        // A hot domain would keep to one core. Such blocks go round the tasks in turn; their reports merge exactly.
        LongSummaryStatistics load = Arrays.stream(recentTrees).summaryStatistics();
        if (tasks > 1 && load.getMax() > HOT_TREES && load.getMax() > load.getSum() * 3 / 4) {
            blocks = (blocks + 1) % tasks;
            Arrays.setAll(taskOfOrigin, origin -> (taskOfOrigin[origin] + blocks) % tasks);
        }
        return taskOfOrigin;
    }

    private int taskOf(String domain) {
        return Math.floorMod(domain.hashCode(), tasks);
    }

    private static IncidentRecord overflowOf(Trees trees, String[] domains) {
        LongSummaryStatistics times = IntStream.range(0, trees.count())
                .filter(tree -> domains[trees.originNumber(tree)].equals(ReportLimits.OVERFLOW))
                .mapToLong(trees::startMillis)
                .summaryStatistics();
        return IncidentRecord.newBuilder()
                .setKind(IncidentRecord.Kind.TOO_MANY_DOMAINS)
                .setFromMillis(times.getMin())
                .setToMillis(times.getMax())
                .setTrees(times.getCount())
                .build();
    }

    private TaskBatch batchAtReceipt(
            Map<Long, @Nullable TaskBatch[]> byPeriod, String domain, LogEntry entry, DomainAssignment sorting) {
        long start = PeriodStrategy.startOf(entry.receivedMillis());
        return batchOf(byPeriod.computeIfAbsent(start, hour -> new TaskBatch[tasks]), taskOf(domain), entry, sorting);
    }

    private static TaskBatch batchOf(
            @Nullable TaskBatch[] batches, int task, LogEntry entry, DomainAssignment sorting) {
        TaskBatch batch = batches[task];
        if (batch == null) {
            batch = new TaskBatch(entry, sorting);
            batches[task] = batch;
        }
        return batch;
    }
}
