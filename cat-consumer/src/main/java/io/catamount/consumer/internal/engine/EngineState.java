package io.catamount.consumer.internal.engine;

import io.catamount.common.block.RefusalReason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine at one moment.
 *
 * @param recovered whether every built-in analyzer has caught up with what the log held at the start
 * @param logProblem why the log cannot write, if it cannot
 * @param recentRefusals since the start, the latest first
 */
public record EngineState(
        TreeCounts trees,
        boolean recovered,
        boolean pushingBack,
        @Nullable String logProblem,
        List<Long> openPeriods,
        List<Analyzer> analyzers,
        List<RecentRefusal> recentRefusals) {
    /**
     * Where every tree ever received is: {@code received = counted + duplicates + refused + pending}. A tree is counted
     * once every analyzer has dealt with it, but for plug-ins that have failed or are far behind.
     */
    public record TreeCounts(
            long received,
            long counted,
            long duplicates,
            long refused,
            long pending,
            Map<RefusalReason, Long> refusedByReason) {}

    /** One analyzer's progress. {@code problem} says why it is not moving, if it is not. */
    public record Analyzer(
            String name,
            boolean plugin,
            long lagTrees,
            long lagSeconds,
            long setAsideTrees,
            @Nullable String problem,
            boolean waitingForStore) {}

    /** Refusals of one kind from one host. */
    public record RecentRefusal(
            RefusalReason reason, String domain, String host, long count, long lastMillis, String example) {}
}
