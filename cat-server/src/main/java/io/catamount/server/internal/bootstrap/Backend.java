package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.remoting.receiver.TcpSocketReceiver;
import io.catamount.server.internal.accounts.AccountService;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.operations.ClusterState;
import io.catamount.server.internal.operations.OperationsFeature;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.outages.ClockJumpDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginLoader;
import io.catamount.server.internal.runtimesettings.RuntimeSettings;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.store.internal.PortableStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of the {@link Wiring} that differs between one server and a cluster: the log, and who counts it. */
interface Backend extends IngestFeature.Destination, OperationsFeature.StateSource {
    /** What either is made from. */
    record Base(
            Settings settings,
            Clock clock,
            RetentionClock retentionClock,
            ShutdownHook hook,
            PeriodicTasks chores,
            EngineSettings engine,
            DataDirectory directory,
            PortableStore store,
            RuntimeSettings tunables,
            PluginLoader plugins,
            TcpSocketReceiver receiver,
            LiveView live) {
        OutageHistory newOutages(Store documents) {
            return new OutageHistory(
                    documents, retentionClock.cutoffMillis(settings.retention().reports()));
        }

        ServerState state(
                EngineState engine,
                long logBytes,
                long failedWrites,
                OptionalLong tracesExpiredBefore,
                List<String> notices,
                ServerState.@Nullable ReadinessFailure leaving,
                @Nullable ClusterState cluster) {
            long storeBytes = store.diskBytes();
            return new ServerState(
                    engine,
                    new ServerState.Connections(
                            receiver.address().getPort(), receiver.connections(), receiver.connectionsTurnedAway()),
                    new ServerState.Disk(
                            logBytes,
                            storeBytes,
                            DiskSpace.of(directory.root()).cap(settings.get(Setting.DISK_CAP), logBytes + storeBytes),
                            directory.root().toFile().getUsableSpace(),
                            failedWrites,
                            tracesExpiredBefore.isPresent() ? tracesExpiredBefore.getAsLong() : null),
                    new ServerState.StoreState(
                            settings.get(Setting.STORE_MODE), store.problem().orElse(null), store.warnings()),
                    chores.supervisor().stopped(),
                    Stream.of(
                                    notices,
                                    ClockJumpDetector.notices(retentionClock),
                                    chores.supervisor().failing())
                            .flatMap(List::stream)
                            .toList(),
                    leaving,
                    cluster);
        }
    }

    /** What the rest of the wiring has made since. */
    record Front(
            AccountService accounts,
            LimitRepository limits,
            LimitPusher pusher,
            IngestFeature ingest,
            LeaderServices.Parts duties) {}

    /** The store, for what every server keeps in memory. */
    Store documents();

    RetentionWatermarks horizons();

    @Override
    OutageHistory outages();

    /** Knows of trees that were received, and that no analyzer can know of yet. */
    default CaveatSource heldBack() {
        return (analyzer, domain, fromMillis, toMillis) -> List.of();
    }

    Reports reports();

    TraceSource traces();

    LiveSource live();

    /** Empty for one server alone. */
    Optional<ClusterLink> link();

    LimitPusher.PeerServers instancesElsewhere();

    /** Returns where OTLP goes. */
    OtlpSink start(Front front) throws IOException;
}
