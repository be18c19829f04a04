package io.catamount.server.internal.bootstrap;

import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.types.SenderTypes;
import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.explore.Explorer;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.VisibleReports;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.disk.DataCheck;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.remoting.receiver.TcpSocketReceiver;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.server.internal.accounts.AccountsFeature;
import io.catamount.server.internal.alerting.AlertingFeature;
import io.catamount.server.internal.alerting.PendingFileGuard;
import io.catamount.server.internal.catimport.ImportApi;
import io.catamount.server.internal.catimport.ImportWindow;
import io.catamount.server.internal.catreports.CatReportApi;
import io.catamount.server.internal.cluster.PeerRoutes;
import io.catamount.server.internal.console.ConsoleFiles;
import io.catamount.server.internal.dashboards.DashboardApi;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.server.internal.deploys.DeployApi;
import io.catamount.server.internal.diagnosis.DiagnosisApi;
import io.catamount.server.internal.explore.ExploreApi;
import io.catamount.server.internal.flowcontrol.FlowControlFeature;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.ingest.IngestGuard;
import io.catamount.server.internal.ingest.OtlpPorts;
import io.catamount.server.internal.jaeger.JaegerApi;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.live.LiveApi;
import io.catamount.server.internal.mcp.McpApi;
import io.catamount.server.internal.operations.OperationsFeature;
import io.catamount.server.internal.outages.ClockJumpDetector;
import io.catamount.server.internal.plugins.PluginLoader;
import io.catamount.server.internal.profiles.ProfileApi;
import io.catamount.server.internal.prometheus.RemoteReadApi;
import io.catamount.server.internal.reports.ReportApi;
import io.catamount.server.internal.runtimesettings.RuntimeSettings;
import io.catamount.server.internal.runtimesettings.SettingsApi;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.SettingException;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.traces.TraceApi;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ClusterHooks;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.OpenApiRoute;
import io.catamount.server.internal.web.ServerCertificate;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.StaleStoreGuard;
import io.catamount.store.internal.location.StoreLocation;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where the server's parts are made and joined. Each registers its own end as soon as it exists. */
public final class Wiring {
    private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);

    public final TcpSocketReceiver receiver;
    public final HttpListener http;

    private final IngestFeature.Listeners listeners;
    private final NettyRemotingServer rpc;
    private final Settings settings;
    private final String version;
    private final Clock clock;
    private final ShutdownHook hook;
    private final MemoryPlan memory = MemoryPlan.ofThisJvm();

    /** Takes the ports before anything on disk is touched. */
    public Wiring(Settings settings, String version, Clock clock, ShutdownHook hook) {
        this.settings = settings;
        this.version = version;
        this.clock = clock;
        this.hook = hook;
        IngestGuard guard =
                new IngestGuard(settings.get(Setting.INGEST_TOKEN), settings.get(Setting.CAT_NETWORKS), clock);
        Optional<ServerCertificate> certificate = certificate();
        rpc = new NettyRemotingServer(RemotingOptions.DEFAULT
                .withTls(certificate.map(Wiring::tlsOf).orElse(null))
                .withClock(clock));
        receiver = listen(
                Setting.PORT,
                settings.get(Setting.PORT),
                address -> new TcpSocketReceiver(address, settings.receiverLimits(), clock));
        hook.addDisposable(receiver::close, ShutdownOrder.INTAKE);
        http = listen(
                Setting.HTTP_PORT,
                settings.get(Setting.HTTP_PORT),
                address -> new HttpListener(address, failure -> guard.noteFailedHandshake(null, "HTTPS", failure)));
        hook.addDisposable(http, ShutdownOrder.THREADS);
        OtlpPorts otlpPorts = new OtlpPorts(http, guard);
        listeners = new IngestFeature.Listeners(receiver, rpc, http, otlpPorts, guard);
        settings.httpsPort().ifPresent(port -> {
            ServerCertificate presented =
                    certificate.orElseThrow(() -> new SettingException("https-port needs tls-cert and tls-key"));
            listen(Setting.HTTPS_PORT, port, address -> http.addTls(address, presented));
        });
        for (int port : settings.get(Setting.OTLP_PORTS)) {
            listen(Setting.OTLP_PORTS, port, otlpPorts::addPort);
        }
    }

    private interface Binder<T> {
        T bind(InetSocketAddress address) throws IOException;
    }

    private <T> T listen(Setting<?> setting, int port, Binder<T> binder) {
        try {
            return binder.bind(new InetSocketAddress(settings.get(Setting.HOST), port));
        } catch (IOException e) {
            throw new SettingException(
                    "cannot listen on " + address(port) + " (" + setting.flag() + "): " + e.getMessage(), e);
        }
    }

    private CoreServices openCore() throws IOException {
        PeriodicTasks tasks = new PeriodicTasks(new TaskSupervisor(clock));
        hook.addDisposable(tasks, ShutdownOrder.PERIODIC_TASKS);
        tasks.supervisor().watch(() -> receiver.hasStopped() ? List.of("A receiver thread has stopped") : List.of());
        RuntimeSettings runtimeSettings = new RuntimeSettings(settings, clock);
        PluginLoader plugins = new PluginLoader(
                settings.get(Setting.PLUGINS),
                BuiltInAnalyzers.all(runtimeSettings.slowCalls::at),
                SenderTypes.BUILT_IN_NAMES);
        hook.addDisposable(plugins::close, ShutdownOrder.UNLOCK);

        DataDirectory directory = DataDirectory.open(settings.get(Setting.DATA_DIR), settings.get(Setting.DEMO));
        hook.addDisposable(directory::close, ShutdownOrder.UNLOCK);
        if (settings.get(Setting.STORE_URL).isEmpty()) {
            directory.requireOwnStore();
        }
        // Both formats are checked before either the store or the log writes.
        DataCheck.checkLogFormat(directory.log());
        directory.makeRoom();
        PortableStore store = StaleStoreGuard.openCurrent(
                new StoreLocation(settings.get(Setting.STORE_MODE), settings.get(Setting.STORE_URL), directory.store()),
                directory.root().resolve("ID"));
        hook.addDisposable(store::close, ShutdownOrder.STORE);
        tasks.repeat("store-probe", PortableStore.PROBE_INTERVAL, store::probe);
        runtimeSettings.restore(store);
        LiveView live = new LiveView(runtimeSettings.names::at, memory.liveViewBytes(), clock);
        RetentionClock retentionClock = new RetentionClock(store, settings.node(), clock);
        http.certificate()
                .ifPresent(certificate -> tasks.repeat("certificate", ServerCertificate.POLL, certificate::poll));
        tasks.repeat("uptime", Duration.ofSeconds(1), retentionClock::tick);
        tasks.repeat("data-directory", Duration.ofSeconds(10), directory::maintain);
        return new CoreServices(
                settings,
                clock,
                retentionClock,
                hook,
                tasks,
                new EngineSettings(
                        settings.node(),
                        plugins.analyzers(),
                        Runtime.getRuntime().availableProcessors(),
                        settings.reportLimits(),
                        runtimeSettings.names::at,
                        settings.get(Setting.CHECKPOINT_INTERVAL),
                        settings.retention(),
                        memory),
                directory,
                store,
                runtimeSettings,
                plugins,
                receiver,
                live);
    }

    public AccountsFeature start() throws IOException {
        CoreServices core = openCore();
        RuntimeSettings runtimeSettings = core.runtimeSettings();
        Backend backend = settings.isCluster() ? new ClusterBackend(core, http) : new SingleBackend(core, http);
        runtimeSettings.saveTo(backend.documents());
        AccountsFeature accounts = new AccountsFeature(
                settings,
                core.directory(),
                backend.documents(),
                backend.link().map(link -> link.peers().membership().secret()),
                http,
                clock);

        core.tasks().repeat("accounts", Duration.ofSeconds(1), accounts.accounts::saveWhatIsDue);
        listeners.guard().acceptAlso(accounts.accounts::servicesOfIngestToken);
        IngestFeature ingest = new IngestFeature(
                settings,
                listeners,
                backend,
                runtimeSettings::sampleOf,
                core.retentionClock(),
                core.store(),
                core.tasks(),
                hook,
                memory,
                clock);

        AnswerCaveats caveats =
                new AnswerCaveats(new VisibleReports(backend.reports()), backend.outages(), backend.heldBack());
        ServiceReports reports = new ServiceReports(
                caveats, settings.get(Setting.DEFAULT_ENVIRONMENT), accounts.accounts.teams()::current, clock);
        Diagnoser diagnoser = new Diagnoser(backend.scanner(), reports, memory, clock);
        FlowControlFeature flowControl = new FlowControlFeature(
                backend.documents(),
                rpc,
                runtimeSettings.names::at,
                backend.instancesElsewhere(),
                reports,
                core.tasks(),
                clock);
        ingest.sessions.onRegistered(flowControl.pusher::welcome);
        DashboardApi dashboards =
                new DashboardApi(core.store(), reports, core.plugins().jars());
        PendingFileGuard pendingFile = new PendingFileGuard(backend.documents());
        AlertingFeature alerting = new AlertingFeature(
                settings,
                reports,
                diagnoser,
                backend.watermarks(),
                flowControl.limits,
                dashboards,
                pendingFile,
                core.plugins().senderTypes(),
                backend::wholeState,
                accounts.accounts.teams()::current,
                secretKeys(core.directory()),
                accounts.consoleUrl(),
                clock);
        OtlpSink otlp = backend.start(new Backend.Features(
                accounts.accounts,
                flowControl.limits,
                flowControl.pusher,
                ingest,
                new LeaderServices.Parts(alerting, core.tasks().supervisor())));
        ClockJumpDetector clockJumps = new ClockJumpDetector(core.retentionClock(), backend.outages(), clock);
        core.tasks().repeat("clock", Duration.ofSeconds(1), clockJumps::tick);
        ingest.start(otlp);

        TraceReader traces = new TraceReader(backend.traces(), runtimeSettings.names::at);
        List<Api> apis = new ArrayList<>(List.of(
                new ReportApi(
                        reports, caveats, backend.watermarks(), core.plugins().jars(), clock),
                new DiagnosisApi(reports, diagnoser, clock),
                new ExploreApi(new Explorer(backend.scanner(), reports, clock), reports, clock),
                new ProfileApi(diagnoser.profiler(), reports, clock),
                new DeployApi(backend.documents(), reports, clock),
                pendingFile.around(dashboards),
                new ImportApi(
                        backend.newHistoryImporter(),
                        reports,
                        new ImportWindow(settings.retention(), core.retentionClock(), backend.watermarks(), clock),
                        settings.masker(),
                        runtimeSettings.names::at,
                        settings.reportLimits().domains()),
                new OpenApiRoute(version),
                accounts,
                new ConsoleFiles(),
                new OperationsFeature(backend, core.store(), core.plugins().jars(), version, clock),
                ingest,
                new CatReportApi(reports, clock, ZoneId.systemDefault()),
                new SettingsApi(runtimeSettings, ingest.sessions::resendSettings),
                pendingFile.around(flowControl),
                alerting,
                new RemoteReadApi(reports, backend.newHistoryImporter(), backend.watermarks(), memory, clock),
                new LiveApi(backend.live(), core.live(), reports, hook),
                new TraceApi(traces, runtimeSettings.names::at, reports, caveats, clock),
                new JaegerApi(traces, runtimeSettings.names::at, reports, caveats, clock),
                new McpApi(reports, accounts.consoleUrl(), version, clock)));
        Optional<PeerRoutes> peers =
                backend.link().map(link -> new PeerRoutes(http.vertx(), link, memory.peerCallBytes()));
        peers.ifPresent(apis::add);
        http.serve(accounts.accessControl(peers.isPresent() ? peers.get() : ClusterHooks.NONE), apis);
        accounts.logHowToSignIn();
        LOG.info(
                "Catamount {} is listening: CAT clients on {}, HTTP on {}, {}data in {}",
                version,
                address(receiver.address().getPort()),
                "http://" + address(http.port()),
                http.httpsPort().isEmpty()
                        ? ""
                        : "HTTPS on https://" + address(http.httpsPort().getAsInt()) + ", ",
                core.directory().root());
        return accounts;
    }

    /** A cluster with no key of its own goes by the admin token, which its servers share too. Whatever may have been the key still decrypts. */
    private SecretKeys secretKeys(DataDirectory directory) throws IOException {
        List<String> given = settings.get(Setting.SECRET_KEY);
        Stream<String> kept = directory.secretKey(given.isEmpty() && !settings.isCluster()).stream();
        Stream<String> token = Stream.of(settings.get(Setting.ADMIN_TOKEN)).filter(text -> !text.isEmpty());
        return new SecretKeys(Stream.concat(
                        given.stream(), settings.isCluster() ? Stream.concat(token, kept) : Stream.concat(kept, token))
                .toList());
    }

    private static SslContext tlsOf(ServerCertificate certificate) {
        try {
            return SslContextBuilder.forServer(certificate).build();
        } catch (IOException e) {
            throw new SettingException("tls-cert or tls-key cannot be used: " + e.getMessage(), e);
        }
    }

    private Optional<ServerCertificate> certificate() {
        Optional<Path> chain = settings.get(Setting.TLS_CERT);
        Optional<Path> key = settings.get(Setting.TLS_KEY);
        if (chain.isPresent() != key.isPresent()) {
            throw new SettingException("tls-cert and tls-key must be given together");
        }
        try {
            return chain.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new ServerCertificate(chain.get(), key.orElseThrow()));
        } catch (IOException e) {
            throw new SettingException("tls-cert or tls-key cannot be used: " + e.getMessage(), e);
        }
    }

    private String address(int port) {
        return NetUtil.toSocketAddressString(new InetSocketAddress(settings.get(Setting.HOST), port));
    }
}
