package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.consumer.internal.engine.LocalEngine;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.LogFollower;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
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

    private final Base base;
    private final @Nullable NodeRegistration presence;
    private final OutageHistory outages;
    private final LocalEngine engine;

    SingleBackend(Base base, @Nullable NodeRegistration presence) throws IOException {
        this.base = base;
        this.presence = presence;
        RetentionPolicy retention = base.settings().retention();
        outages = base.newOutages(base.store());
        ClusterMember last =
                presence == null ? null : presence.claim.predecessor().orElse(null);
        if (last != null && !last.directory().equals(base.directory().id())) {
            // What it had counted since its last checkpoint is only in its own log.
            long from = last.beatMillis()
                    - base.settings().get(Setting.CHECKPOINT_INTERVAL).toMillis();
            outages.add(OutageHistory.Kind.LOST_LOG, from, base.clock().millis());
        }
        RestartOutageDetector run =
                new RestartOutageDetector(base.directory().runMarker(), base.store(), outages, base.clock());
        Supplier<DiskSpace> disk = () -> DiskSpace.of(base.directory().root());
        engine = new LocalEngine(
                base.engine(),
                base.directory().log(),
                disk,
                base.store(),
                base.retentionClock(),
                base.chores().supervisor(),
                run::stoppedCleanly,
                base.clock());
        base.hook().addDisposable(engine::close, ShutdownOrder.LOG);
        MessageLog log = engine.log();
        IntakeOutageDetector intake = new IntakeOutageDetector(outages, OutageHistory.Kind.DISK, base.clock());
        base.chores().repeat("outages", Duration.ofSeconds(2), () -> {
            if (log.problem().isEmpty()) {
                run.stillWriting();
            }
            intake.observe(log.problem().isEmpty(), base.receiver().connectionsTurnedAway());
        });
        base.hook()
                .addDisposable(LogFollower.start("live", log, base.live(), base.clock()), ShutdownOrder.PERIODIC_TASKS);
        long cap = disk.get()
                .cap(retention.diskCapBytes(), engine.logBytes() + base.store().diskBytes());
        if (cap < retention.diskCapBytes()) {
            LOG.info("The disk has room for {} MB, which is less than disk-cap and takes its place", cap >> 20);
        }
    }

    @Override
    public OtlpSink start(Front front) throws IOException {
        LeaderServices duties = new LeaderServices(front.duties(), engine.log(), engine.consumer(), base.store());
        base.hook().addDisposable(duties.otlp::stop, ShutdownOrder.ACKNOWLEDGE);
        base.hook().addDisposable(duties, ShutdownOrder.PERIODIC_TASKS);
        return duties.otlp;
    }

    @Override
    public Store documents() {
        return base.store();
    }

    @Override
    public RetentionWatermarks horizons() {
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
    public TraceSource traces() {
        return engine.traces();
    }

    @Override
    public LiveSource live() {
        return base.live();
    }

    @Override
    public ServerState ownState() {
        return base.state(
                engine.consumer().state(),
                engine.logBytes(),
                engine.failedWrites(),
                engine.traces().expiredBeforeMillis(),
                engine.retentionNotice().stream().toList(),
                presence == null ? null : presence.leaving(),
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
        return base.settings().advertised(base.receiver().address().getPort());
    }

    @Override
    public LimitPusher.PeerServers instancesElsewhere() {
        return domains -> Map.of();
    }
}
