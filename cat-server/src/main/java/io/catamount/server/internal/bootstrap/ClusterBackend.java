package io.catamount.server.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.ConsumerFactory;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.query.ClusterReports;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.otlp.internal.shards.CalleeBatches;
import io.catamount.otlp.internal.shards.ShardMap;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.server.internal.accounts.TeamRepository;
import io.catamount.server.internal.accounts.TokenRepository;
import io.catamount.server.internal.accounts.UserRepository;
import io.catamount.server.internal.cluster.ClusterClients;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.cluster.ClusterLiveView;
import io.catamount.server.internal.cluster.ClusterMembership;
import io.catamount.server.internal.cluster.ClusterOtlp;
import io.catamount.server.internal.cluster.ClusterOutages;
import io.catamount.server.internal.cluster.ClusterScanner;
import io.catamount.server.internal.cluster.ClusterStateCollector;
import io.catamount.server.internal.cluster.ClusterTraces;
import io.catamount.server.internal.cluster.GroupReader;
import io.catamount.server.internal.cluster.KafkaIntake;
import io.catamount.server.internal.cluster.KafkaSettings;
import io.catamount.server.internal.cluster.KafkaTopic;
import io.catamount.server.internal.cluster.NodeClaim;
import io.catamount.server.internal.cluster.OwnedPartitions;
import io.catamount.server.internal.cluster.OwnedShards;
import io.catamount.server.internal.cluster.PeerClient;
import io.catamount.server.internal.cluster.ServerCounters;
import io.catamount.server.internal.cluster.ServerRetirement;
import io.catamount.server.internal.cluster.SharedDocuments;
import io.catamount.server.internal.cluster.TopicHistory;
import io.catamount.server.internal.cluster.UnsavedCountsCollector;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.ingest.RejectedClient;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ClusterState;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.outages.IntakeOutageDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.runtimesettings.RuntimeSetting;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.HttpListener;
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
final class ClusterBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterBackend.class);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Set<String> SHARED = Stream.concat(
                    Stream.of(
                            UserRepository.COLLECTION,
                            TokenRepository.COLLECTION,
                            TeamRepository.COLLECTION,
                            RuntimeSetting.COLLECTION,
                            LimitRepository.COLLECTION,
                            RetentionWatermarks.COLLECTION),
                    OutageHistory.COLLECTIONS.stream())
            .collect(Collectors.toUnmodifiableSet());

    private final CoreServices core;
    private final NodeRegistration registration;

    private final KafkaTopic topic;
    private final ClusterMembership membership;
    private final PeerClient peers;
    private final SharedDocuments documents;
    private final ClusterLink link;
    private final RetentionWatermarks watermarks;
    private final OutageHistory outages;
    private final ClusterOutages clusterOutages;
    private final ClusterLiveView live;
    private final KafkaIntake intake;
    private final ClusterRetention retention;
    private final ConsumerFactory consumers;
    private final OwnedPartitions partitions;
    private final ServerCounters counters;
    private final ServerRetirement retirement;
    private final GroupReader reader;
    private final UnsavedCountsCollector counts;
    private final ClusterReports reports;
    private final ClusterTraces traces;
    private final ClusterScanner scanner;
    private final ClusterStateCollector stateCollector;
    private final ClusterClients clients;
    private final ClusterOtlp otlp;

    private @Nullable Features features;
    private List<String> lastAddresses = List.of();

    ClusterBackend(CoreServices core, HttpListener http) throws IOException {
        this.core = core;

        Settings settings = core.settings();
        ShutdownHook hook = core.hook();
        Clock clock = core.clock();
        boolean mayMove = settings.get(Setting.KAFKA_NEW_TOPIC);
        if (!mayMove) {
            TopicHistory.requireName(core.store(), settings.get(Setting.KAFKA_TOPIC));
        }
        // After that check, so that the other servers never wait for one that has the wrong topic.
        registration = new NodeRegistration(core, http);
        TaskSupervisor supervisor = core.tasks().supervisor();
        topic = new KafkaTopic(kafkaSettings(settings));
        hook.addDisposable(topic::close, ShutdownOrder.THREADS);
        registration.claim.countFrom("the topic " + settings.get(Setting.KAFKA_TOPIC) + " (" + topic.id() + ")");
        membership = new ClusterMembership(topic, core.store(), registration.claim);
        peers = new PeerClient(membership);
        documents = new SharedDocuments(core.store(), SHARED);
        link = new ClusterLink(peers, documents);
        watermarks = new RetentionWatermarks(documents, clock);
        outages = core.newOutages(documents);
        clusterOutages = new ClusterOutages(core.store(), outages, clock);
        TopicHistory history =
                TopicHistory.enter(core.store(), topic, mayMove, clock.millis(), clusterOutages::leftTopic);
        ShardMap shardMap = history.otlpShards(core.store(), topic, clock.millis());
        CalleeBatches callees = new CalleeBatches(shardMap);
        live = new ClusterLiveView(
                peers, core.live(), callees::add, core.engine().memory().liveQueueBytes(), supervisor, clock);
        hook.addDisposable(live, ShutdownOrder.THREADS);
        intake = new KafkaIntake(
                topic,
                history.producerPartitions(core.store(), topic),
                membership.self().incarnation(),
                core.engine().memory().kafkaQueueBytes(),
                live::accept,
                supervisor,
                clock);
        registration.reportBacklogOf(intake);
        hook.addDisposable(() -> clusterOutages.close(intake), ShutdownOrder.LOG);
        retention = new ClusterRetention(core, peers);
        OwnedShards shards = new OwnedShards(shardMap, intake, topic.id(), core.store(), this::startShard, supervisor);
        otlp = new ClusterOtlp(
                peers, intake, shards, callees, core.engine().memory().otlpRepeatedBytes(), clock);

        consumers = new ConsumerFactory(core.engine(), core.store(), watermarks, clock);
        hook.addDisposable(consumers::close, ShutdownOrder.THREADS);
        partitions = new OwnedPartitions(new OwnedPartitions.Parts(
                core.directory().partitions(),
                new PartitionLog.Config(
                        core.store(),
                        retention.archive,
                        topic.id(),
                        settings.retention()
                                .segmentBytes(
                                        DiskSpace.of(core.directory().root()).totalBytes()),
                        core.engine().memory(),
                        clock),
                topic::partitions,
                retention::capBytes,
                retention::problem,
                intake,
                consumers::newConsumer,
                shards,
                this::lead));
        counters = new ServerCounters(core.store(), topic.id());
        retirement = new ServerRetirement(membership, clusterOutages, clock);
        reader = new GroupReader(
                topic,
                history,
                membership.self().clientId(),
                partitions,
                counters,
                (from, to) -> outages.add(OutageHistory.Kind.KAFKA_GAP, from, to),
                supervisor,
                clock);
        hook.addDisposable(reader, ShutdownOrder.CHECKPOINT);
        counts = new UnsavedCountsCollector(peers, partitions, topic::partitions);
        reports = consumers.newClusterReports(counts);
        hook.addDisposable(reports::close, ShutdownOrder.THREADS);
        traces = new ClusterTraces(peers, partitions, topic::partitions, core.runtimeSettings().names::at);
        scanner = new ClusterScanner(peers, partitions, topic::partitions, logs -> core.scannerOf(logs, intake));
        stateCollector = new ClusterStateCollector(
                peers,
                partitions,
                reader,
                counters,
                intake,
                topic,
                () -> localProblems(core),
                core.receiver()::connections);
        clients = new ClusterClients(peers);
    }

    private static List<String> localProblems(CoreServices core) {
        TaskSupervisor supervisor = core.tasks().supervisor();
        return Stream.of(supervisor.stopped().stream(), supervisor.failing().stream(), core.store().problem().stream())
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
    public OtlpSink start(Features features) throws IOException {
        this.features = features;
        registration.countOwnClientsWith(features.ingest().sessions::count);
        documents.onChange(UserRepository.COLLECTION, features.accounts().users()::reload);
        documents.onChange(TokenRepository.COLLECTION, features.accounts().tokens()::reload);
        documents.onChange(TeamRepository.COLLECTION, features.accounts().teams()::reload);
        features.accounts()
                .users()
                .shareUnsavedBy(
                        link.broadcast("unsaved-session", features.accounts().users()::takeUnsaved));
        documents.onChange(LimitRepository.COLLECTION, features.limits()::reload);
        OutageHistory.COLLECTIONS.forEach(name -> documents.onChange(name, outages::reload));
        documents.onChange(RetentionWatermarks.COLLECTION, watermarks::reload);
        documents.onChange(RuntimeSetting.COLLECTION, () -> {
            if (core.runtimeSettings().reload()) {
                features.ingest().sessions.resendSettings();
            }
        });
        clients.serve(features.ingest(), features.pusher());
        registration.claim.predecessor().ifPresent(clusterOutages::recordCrash);
        clusterOutages.started();
        core.hook().addDisposable(clusterOutages::stillRunning, ShutdownOrder.CHECKPOINT);
        membership.pollStore();
        membership.pollKafka();
        scheduleTasks(features);
        reader.start();
        core.hook().addDisposable(() -> drain(features), ShutdownOrder.DRAIN);
        core.hook().addDisposable(otlp::stop, ShutdownOrder.ACKNOWLEDGE);
        return otlp;
    }

    private void scheduleTasks(Features features) {
        PeriodicTasks tasks = core.tasks();
        consumers.schedule(tasks, partitions::engine);
        core.hook()
                .addDisposable(
                        () -> partitions.engine().ifPresent(RealtimeConsumer::stopCompacting), ShutdownOrder.INTAKE);
        tasks.repeat("group", SECOND, membership::pollKafka);
        // These end after the topic is closed, so that a stop does not wait for a probe that hangs.
        PeriodicTasks probes = new PeriodicTasks(tasks.supervisor());
        core.hook().addDisposable(probes, ShutdownOrder.STORE);
        probes.repeat("kafka-probe", SECOND, topic::probe);
        tasks.repeat("membership", NodeClaim.BEAT, () -> watchServers(features));
        tasks.repeat("documents", SECOND, documents::poll);
        tasks.repeat("alive", ClusterOutages.HEARTBEAT, clusterOutages::stillRunning);
        tasks.repeat("cluster-state", Duration.ofSeconds(5), stateCollector::whole);
        retention.schedule(partitions, watermarks);
        otlp.schedule(tasks);
        tasks.repeat("counters", ServerCounters.SAVE_INTERVAL, counters::save);
        IntakeOutageDetector detector = new IntakeOutageDetector(outages, OutageHistory.Kind.KAFKA, core.clock());
        tasks.repeat(
                "outages",
                Duration.ofSeconds(2),
                () -> detector.observe(
                        intake.problem().isEmpty(), core.receiver().connectionsTurnedAway()));
    }

    private void watchServers(Features features) {
        if (registration.claim.displaced().isPresent()) {
            reader.leave();
        }
        membership.pollStore();
        live.watchDepartures();
        if (partitions.isLeader()) {
            retirement.watch();
        }
        List<String> addresses = membership.clientAddresses();
        if (!addresses.equals(lastAddresses)) {
            lastAddresses = addresses;
            features.ingest().sessions.resendSettings();
        }
    }

    private Disposable lead(Store fencedStore) throws IOException {
        LeaderServices leaderServices =
                new LeaderServices(requireNonNull(features).leaderServices(), fencedStore);
        link.setLeader(true);
        return () -> {
            link.setLeader(false);
            leaderServices.destroy();
        };
    }

    private OtlpIntake startShard(
            OtlpShard shard,
            MessageLog log,
            MessageConsumer intoLog,
            Store store,
            PeriodicTasks tasks,
            ShutdownHook hook)
            throws IOException {
        return requireNonNull(features).ingest().startOtlpIntake(shard, log, intoLog, store, tasks, hook);
    }

    /** Goes on serving for a while after it has stopped being handed out, so that nobody is sent to a closed port. */
    private void drain(Features features) throws InterruptedException {
        registration.claim.drain();
        features.ingest().sessions.resendSettings();
        Duration time = core.settings().get(Setting.DRAIN_TIME);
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
    public RetentionWatermarks watermarks() {
        return watermarks;
    }

    @Override
    public OutageHistory outages() {
        return outages;
    }

    @Override
    public CaveatSource heldBack() {
        return ClusterOutages.heldBack(intake, membership);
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
    public HistoryImporter newHistoryImporter() {
        return consumers.newHistoryImporter();
    }

    @Override
    public TraceSource traces() {
        return traces;
    }

    @Override
    public LogScanner scanner() {
        return scanner;
    }

    @Override
    public LiveSource live() {
        return live;
    }

    @Override
    public ServerState ownState() {
        return state(
                stateCollector.own(),
                stateCollector.ownProblems(),
                new ClusterState(membership.self().node(), counts.partitions(), List.of()));
    }

    @Override
    public ServerState wholeState() {
        ClusterStateCollector.ClusterWide whole = stateCollector.whole();
        return state(whole.engine(), whole.problems(), whole.cluster());
    }

    private ServerState state(EngineState engine, List<String> notices, ClusterState cluster) {
        return core.state(
                engine,
                partitions.diskBytes() + retention.diskBytes(),
                stateCollector.failedWrites(),
                traces.expiredBeforeMillis(),
                notices,
                registration.readinessFailure(),
                cluster);
    }

    @Override
    public boolean checkpoint() {
        return counts.checkpoint();
    }

    @Override
    public void retire(int node) {
        retirement.retire(node);
    }

    @Override
    public Optional<ClusterLink> link() {
        return Optional.of(link);
    }

    @Override
    public List<String> clientAddresses() {
        return membership.clientAddresses();
    }

    @Override
    public List<ConnectedClient> clientsElsewhere() {
        return clients.clients();
    }

    @Override
    public List<RejectedClient> rejectedElsewhere() {
        return clients.rejectedClients();
    }

    @Override
    public LimitPusher.PeerServers instancesElsewhere() {
        return clients;
    }
}
