package io.catamount.server.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.ConsumerFactory;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.query.ClusterReports;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.server.internal.accounts.TokenRepository;
import io.catamount.server.internal.accounts.UserRepository;
import io.catamount.server.internal.cluster.ClusterClients;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.cluster.ClusterLiveView;
import io.catamount.server.internal.cluster.ClusterMembership;
import io.catamount.server.internal.cluster.ClusterOtlp;
import io.catamount.server.internal.cluster.ClusterOutages;
import io.catamount.server.internal.cluster.ClusterStateCollector;
import io.catamount.server.internal.cluster.ClusterTraces;
import io.catamount.server.internal.cluster.GroupReader;
import io.catamount.server.internal.cluster.KafkaIntake;
import io.catamount.server.internal.cluster.KafkaSettings;
import io.catamount.server.internal.cluster.KafkaTopic;
import io.catamount.server.internal.cluster.Leadership;
import io.catamount.server.internal.cluster.NodeClaim;
import io.catamount.server.internal.cluster.OwnedPartitions;
import io.catamount.server.internal.cluster.PeerCall;
import io.catamount.server.internal.cluster.PeerClient;
import io.catamount.server.internal.cluster.SharedDocuments;
import io.catamount.server.internal.cluster.TopicHistory;
import io.catamount.server.internal.cluster.UnsavedCountsCollector;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.ingest.RejectedSender;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ClusterState;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.outages.IntakeOutageDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.runtimesettings.RuntimeSetting;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server of several, with Kafka as their log. */
final class ClusterBackend implements Backend, ClusterLink {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterBackend.class);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final PeerCall<String, Boolean> REFRESH = PeerCall.quick("refresh", String.class, Boolean.class);
    private static final Set<String> SHARED = Stream.concat(
                    Stream.of(
                            UserRepository.COLLECTION,
                            TokenRepository.COLLECTION,
                            RuntimeSetting.COLLECTION,
                            LimitRepository.COLLECTION,
                            RetentionWatermarks.COLLECTION),
                    OutageHistory.COLLECTIONS.stream())
            .collect(Collectors.toUnmodifiableSet());

    private final Base base;
    private final NodeRegistration presence;

    private final KafkaTopic topic;
    private final ClusterMembership roster;
    private final PeerClient peers;
    private final SharedDocuments documents;
    private final RetentionWatermarks horizons;
    private final OutageHistory outages;
    private final ClusterOutages troubles;
    private final ClusterLiveView live;
    private final KafkaIntake intake;
    private final ClusterRetention shelves;
    private final ConsumerFactory consumers;
    private final OwnedPartitions holdings;
    private final GroupReader reader;
    private final UnsavedCountsCollector counts;
    private final ClusterReports reports;
    private final ClusterTraces traces;
    private final ClusterStateCollector books;
    private final ClusterClients clients;
    private final ClusterOtlp otlp;

    private @Nullable Front front;
    private List<String> lastAddresses = List.of();
    private volatile boolean leading;

    ClusterBackend(Base base, NodeRegistration presence) throws IOException {
        this.base = base;
        this.presence = presence;

        Settings settings = base.settings();
        ShutdownHook hook = base.hook();
        Clock clock = base.clock();
        boolean mayMove = settings.get(Setting.KAFKA_NEW_TOPIC);
        if (!mayMove) {
            TopicHistory.requireName(base.store(), settings.get(Setting.KAFKA_TOPIC));
        }
        TaskSupervisor supervisor = base.chores().supervisor();
        topic = new KafkaTopic(kafkaSettings(settings));
        hook.addDisposable(topic::close, ShutdownOrder.THREADS);
        presence.claim.countFrom("the topic " + settings.get(Setting.KAFKA_TOPIC) + " (" + topic.id() + ")");
        roster = new ClusterMembership(topic, base.store(), presence.claim);
        peers = new PeerClient(roster);
        documents = new SharedDocuments(base.store(), SHARED);
        horizons = new RetentionWatermarks(documents, clock);
        OutageHistory noted = base.newOutages(documents);
        outages = noted;
        ClusterOutages watch = new ClusterOutages(base.store(), noted, clock);
        troubles = watch;
        TopicHistory history = TopicHistory.enter(base.store(), topic, mayMove, clock.millis(), watch::leftTopic);
        live = new ClusterLiveView(peers, base.live(), base.engine().memory().liveQueueBytes(), supervisor, clock);
        hook.addDisposable(live, ShutdownOrder.THREADS);
        KafkaIntake toKafka = new KafkaIntake(
                topic,
                history.producerPartitions(base.store(), topic),
                roster.self().incarnation(),
                base.engine().memory().kafkaQueueBytes(),
                live::accept,
                supervisor,
                clock);
        intake = toKafka;
        presence.tellOf(intake);
        hook.addDisposable(() -> watch.close(toKafka), ShutdownOrder.LOG);
        shelves = new ClusterRetention(base, peers);
        otlp = new ClusterOtlp(peers, intake);

        consumers = new ConsumerFactory(base.engine(), base.store(), horizons, clock);
        hook.addDisposable(consumers::close, ShutdownOrder.THREADS);
        holdings = new OwnedPartitions(new OwnedPartitions.Parts(
                base.directory().partitions(),
                new PartitionLog.Config(
                        base.store(),
                        shelves.shelf,
                        topic.id(),
                        settings.retention()
                                .segmentBytes(
                                        DiskSpace.of(base.directory().root()).totalBytes()),
                        base.engine().memory(),
                        clock),
                topic::partitions,
                shelves::capBytes,
                shelves::problem,
                intake,
                consumers::newConsumer,
                this::lead));
        reader = new GroupReader(
                topic,
                history,
                roster.self().clientId(),
                holdings,
                (from, to) -> noted.add(OutageHistory.Kind.KAFKA_GAP, from, to),
                supervisor,
                clock);
        hook.addDisposable(reader, ShutdownOrder.CHECKPOINT);
        counts = new UnsavedCountsCollector(peers, holdings, topic::partitions);
        reports = consumers.newClusterReports(counts);
        hook.addDisposable(reports::close, ShutdownOrder.THREADS);
        traces = new ClusterTraces(peers, holdings, topic::partitions, base.tunables().names::at);
        books = new ClusterStateCollector(
                peers, holdings, reader, intake, topic, () -> localProblems(base), base.receiver()::connections, clock);
        clients = new ClusterClients(peers);
    }

    private static List<String> localProblems(Base base) {
        TaskSupervisor supervisor = base.chores().supervisor();
        return Stream.of(supervisor.stopped().stream(), supervisor.failing().stream(), base.store().problem().stream())
                .flatMap(lines -> lines)
                .toList();
    }

    private static KafkaSettings kafkaSettings(Settings settings) throws IOException {
        Optional<Path> file = settings.get(Setting.KAFKA_CONFIG);
        return new KafkaSettings(
                settings.get(Setting.KAFKA),
                settings.get(Setting.KAFKA_TOPIC),
                settings.get(Setting.KAFKA_PARTITIONS),
                settings.get(Setting.KAFKA_REPLICAS),
                file.isPresent() ? KafkaSettings.read(file.get()) : Map.of());
    }

    @Override
    public OtlpSink start(Front made) throws IOException {
        front = made;
        presence.countOwnClientsWith(made.ingest().sessions::count);
        documents.onChange(UserRepository.COLLECTION, made.accounts().users()::reload);
        documents.onChange(TokenRepository.COLLECTION, made.accounts().tokens()::reload);
        documents.onChange(LimitRepository.COLLECTION, made.limits()::reload);
        OutageHistory.COLLECTIONS.forEach(name -> documents.onChange(name, outages::reload));
        documents.onChange(RetentionWatermarks.COLLECTION, horizons::reload);
        documents.onChange(RuntimeSetting.COLLECTION, () -> {
            if (base.tunables().reload()) {
                made.ingest().sessions.resendSettings();
            }
        });
        peers.serve(REFRESH, nothing -> {
            documents.refresh();
            return true;
        });
        clients.serve(made.ingest(), made.pusher());
        presence.claim.predecessor().ifPresent(troubles::recordCrash);
        troubles.started();
        base.hook().addDisposable(troubles::stillRunning, ShutdownOrder.CHECKPOINT);
        roster.pollStore();
        roster.pollKafka();
        startChores(made);
        reader.start();
        base.hook().addDisposable(() -> drain(made), ShutdownOrder.DRAIN);
        base.hook().addDisposable(otlp::stop, ShutdownOrder.ACKNOWLEDGE);
        return otlp;
    }

    private void startChores(Front made) {
        PeriodicTasks chores = base.chores();
        consumers.schedule(chores, holdings::engine);
        base.hook()
                .addDisposable(
                        () -> holdings.engine().ifPresent(RealtimeConsumer::stopCompacting), ShutdownOrder.INTAKE);
        chores.repeat("group", SECOND, roster::pollKafka);
        // These end after the topic is closed, so that a stop does not wait for a probe that hangs.
        PeriodicTasks probes = new PeriodicTasks(chores.supervisor());
        base.hook().addDisposable(probes, ShutdownOrder.STORE);
        probes.repeat("kafka-probe", SECOND, topic::probe);
        chores.repeat("roster", NodeClaim.BEAT, () -> watchServers(made));
        chores.repeat("documents", SECOND, documents::poll);
        chores.repeat("alive", ClusterOutages.HEARTBEAT, troubles::stillRunning);
        chores.repeat("books", Duration.ofSeconds(5), books::whole);
        shelves.tend(holdings, horizons);
        IntakeOutageDetector watch = new IntakeOutageDetector(outages, OutageHistory.Kind.KAFKA, base.clock());
        chores.repeat(
                "outages",
                Duration.ofSeconds(2),
                () -> watch.observe(intake.problem().isEmpty(), base.receiver().connectionsTurnedAway()));
    }

    private void watchServers(Front made) {
        if (presence.claim.displaced().isPresent()) {
            reader.leave();
        }
        roster.pollStore();
        live.watchDepartures();
        if (holdings.isLeader()) {
            roster.lost().forEach(troubles::recordCrash);
        }
        List<String> addresses = roster.clientAddresses();
        if (!addresses.equals(lastAddresses)) {
            lastAddresses = addresses;
            made.ingest().sessions.resendSettings();
        }
    }

    private Leadership lead(MessageLog firstPartition, MessageConsumer intoIt, Store fenced) throws IOException {
        LeaderServices duties = new LeaderServices(requireNonNull(front).duties(), firstPartition, intoIt, fenced);
        leading = true;
        otlp.lead(duties.otlp);
        return new Leadership() {
            @Override
            public long firstNeededOffset() {
                return duties.otlp
                        .firstNeeded()
                        .map(place -> place.nextOffset(PARTITION))
                        .orElse(Long.MAX_VALUE);
            }

            @Override
            public void destroy() throws Exception {
                leading = false;
                otlp.lead(null);
                duties.destroy();
            }
        };
    }

    /** Goes on serving for a while after it has stopped being handed out, so that nobody is sent to a closed port. */
    private void drain(Front made) throws InterruptedException {
        presence.claim.drain();
        made.ingest().sessions.resendSettings();
        Duration time = base.settings().get(Setting.DRAIN_TIME);
        if (!time.isZero()) {
            LOG.info("Draining for {} ms", time.toMillis());
            Thread.sleep(time.toMillis());
        }
    }

    @Override
    public Store documents() {
        return documents;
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
    public CaveatSource heldBack() {
        return ClusterOutages.heldBack(intake, roster);
    }

    @Override
    public MessageConsumer intake() {
        return intake;
    }

    @Override
    public Reports reports() {
        return reports;
    }

    @Override
    public TraceSource traces() {
        return traces;
    }

    @Override
    public LiveSource live() {
        return live;
    }

    @Override
    public ServerState ownState() {
        return state(
                books.own(),
                books.ownProblems(),
                new ClusterState(roster.self().node(), counts.partitions(), List.of()));
    }

    @Override
    public ServerState wholeState() {
        ClusterStateCollector.ClusterWide whole = books.whole();
        return state(whole.engine(), whole.problems(), whole.cluster());
    }

    private ServerState state(EngineState engine, List<String> notices, ClusterState cluster) {
        return base.state(
                engine,
                holdings.diskBytes() + shelves.diskBytes(),
                books.failedWrites(),
                traces.expiredBeforeMillis(),
                notices,
                presence.leaving(),
                cluster);
    }

    @Override
    public boolean checkpoint() {
        return counts.checkpoint();
    }

    @Override
    public Optional<ClusterLink> link() {
        return Optional.of(this);
    }

    @Override
    public List<String> clientAddresses() {
        return roster.clientAddresses();
    }

    @Override
    public List<ConnectedClient> clientsElsewhere() {
        return clients.clients();
    }

    @Override
    public List<RejectedSender> rejectedElsewhere() {
        return clients.rejectedSenders();
    }

    @Override
    public LimitPusher.PeerServers instancesElsewhere() {
        return clients;
    }

    @Override
    public PeerClient peers() {
        return peers;
    }

    @Override
    public void beforeChange() {
        try {
            documents.refresh();
        } catch (IOException | StoreException e) {
            // Signing in still works, and any other change will fail for the same reason.
            LOG.debug("The shared documents could not be read", e);
        }
    }

    @Override
    public void afterChange() {
        if (documents.takeChanged()) {
            peers.askOthers(REFRESH, "");
        }
    }

    @Override
    public boolean isLeader() {
        return leading;
    }
}
