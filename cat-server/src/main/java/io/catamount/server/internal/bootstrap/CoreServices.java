package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.scan.LocalScanner;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.store.Store;
import io.catamount.remoting.receiver.TcpSocketReceiver;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.operations.ClusterState;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.outages.ClockJumpDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.plugins.PluginLoader;
import io.catamount.server.internal.runtimesettings.RuntimeSettings;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.store.internal.PortableStore;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the {@link Wiring} opens before it makes a {@link Backend}, on one server and in a cluster alike. */
record CoreServices(
        Settings settings,
        Clock clock,
        RetentionClock retentionClock,
        ShutdownHook hook,
        PeriodicTasks tasks,
        EngineSettings engine,
        DataDirectory directory,
        PortableStore store,
        RuntimeSettings runtimeSettings,
        PluginLoader plugins,
        TcpSocketReceiver receiver,
        LiveView live) {
    OutageHistory newOutages(Store documents) {
        return new OutageHistory(
                documents, retentionClock.cutoffMillis(settings.retention().reports()));
    }

    LocalScanner scannerOf(Collection<? extends TraceLog> logs, MessageConsumer intake) {
        return new LocalScanner(
                logs,
                runtimeSettings.names::at,
                intake::hasRoom,
                Runtime.getRuntime().availableProcessors(),
                clock);
    }

    ServerState state(
            EngineState engine,
            long logBytes,
            long failedWrites,
            OptionalLong tracesExpiredBefore,
            List<String> notices,
            ServerState.@Nullable ReadinessFailure notReady,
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
                tasks.supervisor().stopped(),
                Stream.of(
                                notices,
                                ClockJumpDetector.notices(retentionClock),
                                tasks.supervisor().failing())
                        .flatMap(List::stream)
                        .toList(),
                notReady,
                cluster);
    }
}
