package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.engine.LocalEngine;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.LogFollower;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.cluster.ClusterMember;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.outages.IntakeOutageDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.outages.RestartOutageDetector;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.web.HttpListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server, with its log on its own disk. */
final class SingleBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(SingleBackend.class);
    private static final long CHECKPOINT_SECONDS = 30;

    private final CoreServices core;
    private final @Nullable NodeRegistration registration;
    private final OutageHistory outages;
    private final LocalEngine engine;

    SingleBackend(CoreServices core, HttpListener http) throws IOException {
        this.core = core;
        registration = core.settings().get(Setting.STORE_URL).isEmpty() ? null : new NodeRegistration(core, http);
        RetentionPolicy retention = core.settings().retention();
        outages = core.newOutages(core.store());
        ClusterMember last =
                registration == null ? null : registration.claim.predecessor().orElse(null);
        if (last != null && !last.directory().equals(core.directory().id())) {
            // What it had counted since its last checkpoint is only in its own log.
            long from = last.beatMillis()
                    - core.settings().get(Setting.CHECKPOINT_INTERVAL).toMillis();
            outages.add(OutageHistory.Kind.LOST_LOG, from, core.clock().millis());
        }
        RestartOutageDetector run =
                new RestartOutageDetector(core.directory().runMarker(), core.store(), outages, core.clock());
        Supplier<DiskSpace> disk = () -> DiskSpace.of(core.directory().root());
        engine = new LocalEngine(
                core.engine(),
                core.directory().log(),
                disk,
                core.store(),
                core.retentionClock(),
                core.tasks().supervisor(),
                run::stoppedCleanly,
                core.clock());
        core.hook().addDisposable(engine::close, ShutdownOrder.LOG);
        MessageLog log = engine.log();
        IntakeOutageDetector intake = new IntakeOutageDetector(outages, OutageHistory.Kind.DISK, core.clock());
        core.tasks().repeat("outages", Duration.ofSeconds(2), () -> {
            if (log.problem().isEmpty()) {
                run.stillWriting();
            }
            intake.observe(log.problem().isEmpty(), core.receiver().connectionsTurnedAway());
        });
        core.hook()
                .addDisposable(LogFollower.start("live", log, core.live(), core.clock()), ShutdownOrder.PERIODIC_TASKS);
        long cap = disk.get()
                .cap(retention.diskCapBytes(), engine.logBytes() + core.store().diskBytes());
        if (cap < retention.diskCapBytes()) {
            LOG.info("The disk has room for {} MB, which is less than disk-cap and takes its place", cap >> 20);
        }
    }

    @Override
    public OtlpSink start(Features features) throws IOException {
        OtlpIntake otlp = features.ingest()
                .startOtlpIntake(
                        OtlpShard.alone(), engine.log(), engine.consumer(), core.store(), core.tasks(), core.hook());
        core.hook()
                .addDisposable(
                        LogFollower.start("callees", engine.log(), otlp, core.clock()), ShutdownOrder.PERIODIC_TASKS);
        core.hook()
                .addDisposable(
                        new LeaderServices(features.leaderServices(), core.store()), ShutdownOrder.PERIODIC_TASKS);
        return otlp;
    }

    @Override
    public Store documents() {
        return core.store();
    }

    @Override
    public RetentionWatermarks watermarks() {
        return engine.watermarks();
    }

    @Override
    public OutageHistory outages() {
        return outages;
    }

    @Override
    public MessageConsumer intake() {
        return engine.consumer();
    }

    @Override
    public Reports reports() {
        return engine.consumer().reports();
    }

    @Override
    public HistoryImporter newHistoryImporter() {
        return engine.newHistoryImporter();
    }

    @Override
    public TraceSource traces() {
        return engine.traces();
    }

    @Override
    public LogScanner scanner() {
        return core.scannerOf(engine.traces().logs(), engine.consumer());
    }

    @Override
    public LiveSource live() {
        return core.live();
    }

    @Override
    public ServerState ownState() {
        return core.state(
                engine.consumer().state(),
                engine.logBytes(),
                engine.failedWrites(),
                engine.traces().expiredBeforeMillis(),
                engine.retentionNotice().stream().toList(),
                registration == null ? null : registration.readinessFailure(),
                null);
    }

    @Override
    public ServerState wholeState() {
        return ownState();
    }

    @Override
    public boolean checkpoint() {
        return engine.consumer()
                .checkpoint()
                .thenApply(saved -> true)
                .completeOnTimeout(false, CHECKPOINT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public Optional<ClusterLink> link() {
        return Optional.empty();
    }

    @Override
    public List<String> clientAddresses() {
        return core.settings().advertised(core.receiver().address().getPort());
    }

    @Override
    public LimitPusher.PeerServers instancesElsewhere() {
        return domains -> Map.of();
    }
}
