package io.catamount.server.internal.operations;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginJar;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer of {@code /api/v1/state}: a {@link ServerState}, and what else is known of this server. */
@Doc(name = "State")
record StateAnswer(
        String version,
        @Doc(Doc.TIME) long started,
        boolean ready,
        List<String> problems,

        @Doc("Whether clients are not being read at this moment.")
        boolean pushingBack,

        TreeCounts trees,
        Map<RefusalReason, Long> refusedByReason,
        @Doc("Trees refused as tooOld or tooEarly.") long networkTimeError,
        List<RecentRefusal> recentRefusals,
        List<AnalyzerState> analyzers,

        @Doc("What came of each jar in the plug-ins' folder.")
        List<PluginJar> plugins,

        @Doc("Their starts, in epoch milliseconds.") List<Long> openPeriods,
        ServerState.Connections connections,
        ServerState.Disk disk,
        ServerState.StoreState store,

        @Doc("Null for a single server. In a cluster, trees, analyzers and problems are those of all servers.")
        @Nullable
        ClusterState cluster,

        @Doc("The latest " + StateAnswer.OUTAGES_SHOWN + ", oldest first.")
        List<OutageHistory.Outage> outages) {
    static final int OUTAGES_SHOWN = 20;

    @Doc("Since the data directory was made, or in a cluster the topic. The first is the sum of the others.")
    record TreeCounts(long received, long counted, long duplicates, long refused, long pending) {}

    record RecentRefusal(
            RefusalReason reason,
            String domain,
            String host,
            long count,
            @Doc(Doc.TIME) long last,
            String example) {}

    record AnalyzerState(
            String name,
            boolean plugin,
            long lagTrees,
            @Doc("How long the first of those has waited.") long lagSeconds,
            long setAsideTrees,
            @Doc("Why it is not moving.") @Nullable String problem) {}

    static StateAnswer of(
            ServerState state,
            String version,
            long startedMillis,
            List<PluginJar> plugins,
            List<OutageHistory.Outage> outages) {
        EngineState engine = state.engine();
        var trees = engine.trees();
        Map<RefusalReason, Long> refused = state.refusedByReason();
        return new StateAnswer(
                version,
                startedMillis,
                state.readinessFailures().isEmpty(),
                state.problems(),
                engine.pushingBack(),
                new TreeCounts(trees.received(), trees.counted(), trees.duplicates(), trees.refused(), trees.pending()),
                refused,
                refused.keySet().stream()
                        .filter(RefusalReason::isTimeError)
                        .mapToLong(refused::get)
                        .sum(),
                engine.recentRefusals().stream()
                        .filter(one -> Visibility.current().allows(one.domain()))
                        .map(one -> new RecentRefusal(
                                one.reason(), one.domain(), one.host(), one.count(), one.lastMillis(), one.example()))
                        .toList(),
                engine.analyzers().stream()
                        .map(one -> new AnalyzerState(
                                one.name(),
                                one.plugin(),
                                one.lagTrees(),
                                one.lagSeconds(),
                                one.setAsideTrees(),
                                one.problem()))
                        .toList(),
                plugins,
                engine.openPeriods(),
                state.connections(),
                state.disk(),
                state.store(),
                state.cluster(),
                outages.subList(Math.max(0, outages.size() - OUTAGES_SHOWN), outages.size()));
    }
}
