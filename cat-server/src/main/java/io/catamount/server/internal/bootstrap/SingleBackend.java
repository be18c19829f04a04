package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.common.id.IdGenerator;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.LogFollower;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionEnforcer;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.trace.LogTraces;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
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
    private final FileMessageLog log;
    private final RetentionWatermarks horizons;
    private final RealtimeConsumer engine;
    private final RetentionEnforcer keeper;

    SingleBackend(Base base, @Nullable NodeRegistration presence) throws IOException {
        this.base = base;
        this.presence = presence;
        RetentionPolicy retention = base.settings().retention();
        IdGenerator ids = base.newIds();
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
        FileMessageLog opened = FileMessageLog.open(base.directory().log(), retention.segmentBytes(), base.clock());
        log = opened;
        base.hook()
                .addDisposable(
                        () -> {
                            opened.close();
                            run.stoppedCleanly();
                        },
                        ShutdownOrder.LOG);
        horizons = new RetentionWatermarks(base.store(), base.clock());
        RealtimeConsumer made = base.newEngine(log, horizons, ids);
        engine = made;
        base.hook().addDisposable(engine::close, ShutdownOrder.CHECKPOINT);
        engine.start();
        base.tend(() -> Optional.of(made));
        keeper = new RetentionEnforcer(
                log,
                base.store(),
                horizons,
                engine,
                retention,
                () -> DiskSpace.of(base.directory().root()),
                base.retentionClock(),
                base.clock());
        base.chores().repeat("retention", Duration.ofSeconds(1), keeper::sweep);
        IntakeOutageDetector intake = new IntakeOutageDetector(outages, OutageHistory.Kind.DISK, base.clock());
        base.chores().repeat("outages", Duration.ofSeconds(2), () -> {
            if (opened.problem().isEmpty()) {
                run.stillWriting();
            }
            intake.observe(opened.problem().isEmpty(), base.receiver().connectionsTurnedAway());
        });
        base.hook()
                .addDisposable(LogFollower.start("live", log, base.live(), base.clock()), ShutdownOrder.PERIODIC_TASKS);
        long cap = DiskSpace.of(base.directory().root())
                .cap(retention.diskCapBytes(), log.diskBytes() + base.store().diskBytes());
        if (cap < retention.diskCapBytes()) {
            LOG.info("The disk has room for {} MB, which is less than disk-cap and takes its place", cap >> 20);
        }
    }

    @Override
    public Served start(Front front) throws IOException {
        LeaderServices duties = new LeaderServices(front.duties(), log, engine, base.store());
        base.hook().addDisposable(duties.otlp::stop, ShutdownOrder.ACKNOWLEDGE);
        base.hook().addDisposable(duties, ShutdownOrder.PERIODIC_TASKS);
        return new Served(duties.apis, () -> duties, duties.otlp);
    }

    @Override
    public Store documents() {
        return base.store();
    }

    @Override
    public RetentionWatermarks horizons() {
        return horizons;
    }

    @Override
    public OutageHistory outages() {
        return outages;
    }

    @Override
    public MessageConsumer intake() {
        return engine;
    }

    @Override
    public Reports reports() {
        return engine.reports();
    }

    @Override
    public TraceSource traces() {
        return new LogTraces(List.of(log), base.tunables().names::at);
    }

    @Override
    public LiveSource live() {
        return base.live();
    }

    @Override
    public ServerState ownState() {
        return base.state(
                engine.state(),
                log.diskBytes(),
                log.failedWrites(),
                log.expiredBeforeMillis(),
                keeper.notice().stream().toList(),
                presence == null ? null : presence.leaving(),
                null);
    }

    @Override
    public ServerState wholeState() {
        return ownState();
    }

    @Override
    public boolean checkpoint() {
        return engine.checkpoint()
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
