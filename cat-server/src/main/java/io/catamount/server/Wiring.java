package io.catamount.server;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.cross.PeerGaps;
import io.catamount.analyzers.dependency.BatchedCalls;
import io.catamount.analyzers.heartbeat.Instances;
import io.catamount.analyzers.live.LiveView;
import io.catamount.analyzers.state.RefusedTrees;
import io.catamount.common.id.IdGenerator;
import io.catamount.common.time.Clock;
import io.catamount.consumer.live.LogFollower;
import io.catamount.consumer.log.FileMessageLog;
import io.catamount.consumer.period.AnalysisPool;
import io.catamount.consumer.period.MessageConsumer;
import io.catamount.consumer.period.RealtimeConsumer;
import io.catamount.consumer.report.CandidReports;
import io.catamount.consumer.report.Horizons;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.retention.DiskKeeper;
import io.catamount.consumer.retention.RetentionPolicy;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.trace.Traces;
import io.catamount.remoting.receiver.MessageHandler;
import io.catamount.remoting.receiver.TcpSocketReceiver;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.server.internal.catpages.CatPages;
import io.catamount.server.internal.config.Setting;
import io.catamount.server.internal.config.Settings;
import io.catamount.server.internal.http.CatReportApi;
import io.catamount.server.internal.http.CatRouter;
import io.catamount.server.internal.http.ChangesApi;
import io.catamount.server.internal.http.ClientApi;
import io.catamount.server.internal.http.DefinitionFileApi;
import io.catamount.server.internal.http.HttpListener;
import io.catamount.server.internal.http.InstanceApi;
import io.catamount.server.internal.http.LimitApi;
import io.catamount.server.internal.http.LiveApi;
import io.catamount.server.internal.http.OpenApi;
import io.catamount.server.internal.http.OtlpEndpoint;
import io.catamount.server.internal.http.ReportApi;
import io.catamount.server.internal.http.SenderApi;
import io.catamount.server.internal.http.SettingsApi;
import io.catamount.server.internal.http.StateApi;
import io.catamount.server.internal.http.TraceApi;
import io.catamount.server.internal.intake.BlockScreen;
import io.catamount.server.internal.intake.ClientSessions;
import io.catamount.server.internal.intake.DefaultMessageHandler;
import io.catamount.server.internal.intake.MaskingConsumer;
import io.catamount.server.internal.lifecycle.Chores;
import io.catamount.server.internal.lifecycle.DataDirectory;
import io.catamount.server.internal.lifecycle.OutageWatch;
import io.catamount.server.internal.lifecycle.Outages;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.limits.LimitBook;
import io.catamount.server.internal.limits.LimitPusher;
import io.catamount.server.internal.otlp.OtlpIntake;
import io.catamount.server.internal.plugin.Plugins;
import io.catamount.server.internal.senders.Senders;
import io.catamount.server.internal.status.MetricsManager;
import io.catamount.server.internal.status.ServerState;
import io.catamount.server.internal.store.SqliteStore;
import io.catamount.server.internal.tuning.Tunables;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where the server's parts are made and joined. Each registers its own end as soon as it exists. */
final class Wiring {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final String ID_MARKS = "id-high-water";

    // The order of a shutdown.
    private static final int ACKNOWLEDGE = 0;
    private static final int STOP_INTAKE = 1;
    private static final int STOP_CHORES = 2;
    private static final int DRAIN_TO_LOG = 3;
    private static final int CHECKPOINT = 4;
    private static final int STOP_THREADS = 5;
    private static final int CLOSE_STORE = 6;
    private static final int UNLOCK = 7;

    final TcpSocketReceiver receiver;
    final HttpListener http;

    private final NettyRemotingServer rpc;
    private final Settings settings;
    private final Clock clock;
    private final ShutdownHook hook;

    /** Takes the ports before anything on disk is touched. */
    Wiring(Settings settings, Clock clock, ShutdownHook hook) {
        this.settings = settings;
        this.clock = clock;
        this.hook = hook;
        rpc = new NettyRemotingServer(RemotingOptions.DEFAULT.withTls(tls()).withClock(clock));
        receiver = listen(
                Setting.PORT,
                settings.get(Setting.PORT),
                address -> new TcpSocketReceiver(address, settings.receiverLimits(), clock));
        hook.addDisposable(receiver::close, STOP_INTAKE);
        http = listen(Setting.HTTP_PORT, settings.get(Setting.HTTP_PORT), HttpListener::new);
        hook.addDisposable(http, STOP_THREADS);
        settings.get(Setting.HTTPS_PORT).ifPresent(this::listenWithTls);
        for (int port : settings.get(Setting.OTLP_PORTS)) {
            listen(
                    Setting.OTLP_PORTS,
                    port,
                    address -> http.addOtlp(address, settings.get(Setting.TLS_CERT), settings.get(Setting.TLS_KEY)));
        }
    }

    private void listenWithTls(int port) {
        Path chain = settings.get(Setting.TLS_CERT)
                .orElseThrow(() -> new StartupException("https-port needs tls-cert and tls-key"));
        Path key = settings.get(Setting.TLS_KEY).orElseThrow();
        listen(Setting.HTTPS_PORT, port, address -> http.addTls(address, chain, key));
    }

    private interface Binder<T> {
        T bind(InetSocketAddress address) throws IOException;
    }

    private <T> T listen(Setting<?> setting, int port, Binder<T> binder) {
        try {
            return binder.bind(new InetSocketAddress(settings.get(Setting.HOST), port));
        } catch (IOException e) {
            throw new StartupException(
                    "cannot listen on " + address(port) + " (" + setting.flag() + "): " + e.getMessage(), e);
        }
    }

    Login start() throws IOException {
        MetricsManager metrics = new MetricsManager();
        AnalysisPool pool = new AnalysisPool(Runtime.getRuntime().availableProcessors(), clock);
        hook.addDisposable(pool::close, STOP_THREADS);
        Chores chores = new Chores(clock);
        hook.addDisposable(chores, STOP_CHORES);

        Tunables tunables = new Tunables(settings, clock);
        Plugins plugins = new Plugins(
                settings.get(Setting.PLUGINS), BuiltInAnalyzers.all(tunables.slowCalls::at), Senders.BUILT_IN_TYPES);
        hook.addDisposable(plugins::close, UNLOCK);

        DataDirectory directory = DataDirectory.open(settings.get(Setting.DATA_DIR), settings.get(Setting.DEMO));
        hook.addDisposable(directory::close, UNLOCK);
        // Both formats are checked before either the store or the log writes.
        FileMessageLog.checkFormat(directory.log());
        Store store = new SqliteStore(directory.store());
        hook.addDisposable(store::close, CLOSE_STORE);
        tunables.restore(store);
        Login login = new Login(settings, directory, store, http, clock);
        IdGenerator ids = idGenerator(store);
        Senders senders = new Senders(store, plugins.senderTypes(), clock);
        hook.addDisposable(senders::close, STOP_THREADS);

        RetentionPolicy retention = settings.retention();
        Outages outages =
                new Outages(store, clock.millis() - retention.reports().toMillis());
        OutageWatch watch = new OutageWatch(directory.runMarker(), store, outages, clock);
        FileMessageLog log = FileMessageLog.open(directory.log(), retention.segmentBytes(), clock);
        hook.addDisposable(
                () -> {
                    log.close();
                    watch.stoppedCleanly();
                },
                DRAIN_TO_LOG);
        Horizons horizons = new Horizons(store);
        RealtimeConsumer consumer = new RealtimeConsumer(
                log,
                store,
                horizons,
                plugins.analyzers(),
                pool,
                settings.reportLimits(),
                tunables.names::at,
                settings.get(Setting.CHECKPOINT_INTERVAL),
                ids::next,
                clock);
        hook.addDisposable(consumer::close, CHECKPOINT);
        hook.addDisposable(consumer::stopCompacting, STOP_INTAKE);
        consumer.start();

        Duration tick = Collections.min(List.of(Duration.ofSeconds(1), settings.get(Setting.CHECKPOINT_INTERVAL)));
        chores.repeat("periods", tick, consumer::tick);
        chores.repeat("compaction", Duration.ofSeconds(5), consumer::compact);
        chores.repeat("plugin-compaction", Duration.ofSeconds(5), consumer::compactPlugins);
        chores.repeat(
                "retention",
                Duration.ofSeconds(1),
                new DiskKeeper(log, store, horizons, consumer, retention, clock)::sweep);
        chores.repeat(
                "outages",
                Duration.ofSeconds(2),
                () -> watch.observe(log.problem().isEmpty(), receiver.connectionsTurnedAway()));

        LiveView live = new LiveView(tunables.names::at, Runtime.getRuntime().maxMemory() / 10, clock);
        hook.addDisposable(LogFollower.start("live", log, live, clock), STOP_CHORES);
        LiveApi liveApi = new LiveApi(live);
        hook.addDisposable(liveApi, STOP_INTAKE);

        MessageConsumer masking = new MaskingConsumer(consumer, settings.masker());
        MessageHandler handler = new DefaultMessageHandler(masking, retention.reports());
        LimitBook limits = new LimitBook(store, clock);
        LimitPusher limitPusher = new LimitPusher(limits, clock);
        limitPusher.serve(rpc);
        chores.repeat("limit-shares", Duration.ofSeconds(1), limitPusher::tick);
        ClientSessions clients = new ClientSessions(
                masking,
                new BlockScreen(handler, clock),
                settings.get(Setting.INGEST_TOKEN),
                domain -> settings.forClient(
                        tunables.sampleOf(domain), receiver.address().getPort()),
                limitPusher::welcome,
                clock);
        clients.serve(rpc);
        hook.addDisposable(clients::drain, ACKNOWLEDGE);
        receiver.start(handler, rpc);
        long heap = Runtime.getRuntime().maxMemory();
        OtlpIntake otlp = new OtlpIntake(masking, log, handler, settings.masker(), store, heap / 12, clock);
        hook.addDisposable(otlp::stop, ACKNOWLEDGE);
        hook.addDisposable(LogFollower.start("callees", log, otlp, clock), STOP_CHORES);
        chores.repeat("otlp-joins", Duration.ofMillis(250), otlp::tick);
        Supplier<ServerState> state = () -> new ServerState(
                consumer.state(),
                receiver.address().getPort(),
                receiver.connections(),
                receiver.connectionsTurnedAway(),
                log.diskBytes(),
                store.diskBytes(),
                retention.diskCapBytes(),
                directory.root().toFile().getUsableSpace(),
                log.failedWrites(),
                log.expiredBeforeMillis());
        Reports counted = consumer.reports();
        Reports reports = new CandidReports(
                counted, List.of(outages, new RefusedTrees(counted), new BatchedCalls(counted), new PeerGaps(counted)));
        Alerts alerts = new Alerts(
                store, reports, horizons, senders, state, login.consoleUrl(), settings.get(Setting.DEMO), clock);
        chores.repeat("alerts", Duration.ofMillis(200), alerts::tick);
        http.serve(
                login.routes(
                        new StateApi(state, metrics, outages, plugins.jars(), Server.version(), clock.millis()),
                        List.of(
                                new ReportApi(reports, horizons, plugins.jars(), clock),
                                new ChangesApi(reports, clock),
                                new OpenApi(reports, Server.version()),
                                new CatReportApi(new CatPages(reports, clock, ZoneId.systemDefault())),
                                new InstanceApi(new Instances(counted, outages), clock),
                                new ClientApi(List.of(receiver::clients, clients::clients)),
                                new SettingsApi(tunables, clients::resendSettings),
                                new SenderApi(senders, alerts.rulebook),
                                alerts.alertApi,
                                alerts.ruleApi,
                                new DefinitionFileApi(alerts.rulebook, senders, limits),
                                new LimitApi(limits, limitPusher, reports, clock),
                                liveApi,
                                new TraceApi(new Traces(log, tunables.names::at), reports, clock))),
                new CatRouter(receiver.address(), settings.get(Setting.ADVERTISE), tunables::sampleOf),
                new OtlpEndpoint(otlp, settings.get(Setting.INGEST_TOKEN), heap, clock));
        long room = Files.getFileStore(directory.root()).getUsableSpace() + log.diskBytes() + store.diskBytes();
        if (room < retention.diskCapBytes()) {
            LOG.warn(
                    "The disk has room for {} MB, which is less than --disk-cap. Intake will stop when it is full.",
                    room >> 20);
        }
        login.logHowToGetIn();
        LOG.info(
                "Catamount {} is listening: CAT clients on {}, HTTP on {}, data in {}",
                Server.version(),
                address(receiver.address().getPort()),
                "http://" + address(http.port()),
                directory.root());
        return login;
    }

    private @Nullable SslContext tls() {
        Optional<Path> chain = settings.get(Setting.TLS_CERT);
        Optional<Path> key = settings.get(Setting.TLS_KEY);
        if (chain.isPresent() != key.isPresent()) {
            throw new StartupException("tls-cert and tls-key must be given together");
        }
        try {
            return chain.isEmpty()
                    ? null
                    : SslContextBuilder.forServer(
                                    chain.get().toFile(), key.orElseThrow().toFile())
                            .build();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException("tls-cert or tls-key cannot be used: " + e.getMessage(), e);
        }
    }

    private IdGenerator idGenerator(Store store) {
        int node = settings.get(Setting.SERVER_NODE);
        String key = Integer.toString(node);
        long highWater = Long.parseLong(store.list(ID_MARKS).getOrDefault(key, "0"));
        return new IdGenerator(node, clock, highWater, mark -> store.put(ID_MARKS, key, Long.toString(mark)));
    }

    private String address(int port) {
        return NetUtil.toSocketAddressString(new InetSocketAddress(settings.get(Setting.HOST), port));
    }
}
