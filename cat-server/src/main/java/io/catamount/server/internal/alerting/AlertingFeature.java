package io.catamount.server.internal.alerting;

import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.notification.StoreOutageAlert;
import io.catamount.alerting.internal.sender.ConsoleUrl;
import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.store.Store;
import io.catamount.server.alert.SenderType;
import io.catamount.server.internal.dashboards.DashboardApi;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Alerts, rules and senders. Every server mounts the routes, and the one that leads runs what is behind them. */
public final class AlertingFeature implements Api {
    /** The demo's rules go back over the last of its history, so that it has a past incident to show. */
    private static final Duration DEMO_HISTORY = Duration.ofHours(3);

    /** What exists only while this server leads. */
    private record Term(AlertingService service, DefinitionFileApplier files) {}

    private final Settings settings;
    private final ServiceReports reports;
    private final Diagnoser diagnoser;
    private final RetentionWatermarks watermarks;
    private final LimitRepository limits;
    private final DashboardApi dashboards;
    private final PendingFileGuard pendingFile;
    private final List<SenderType> pluginTypes;
    private final Supplier<ServerState> state;
    private final Supplier<Teams> teams;
    private final SecretKeys keys;
    private final String consoleUrl;
    private final Clock clock;
    private volatile @Nullable Term term;

    public AlertingFeature(
            Settings settings,
            ServiceReports reports,
            Diagnoser diagnoser,
            RetentionWatermarks watermarks,
            LimitRepository limits,
            DashboardApi dashboards,
            PendingFileGuard pendingFile,
            List<SenderType> pluginTypes,
            Supplier<ServerState> state,
            Supplier<Teams> teams,
            SecretKeys keys,
            String consoleUrl,
            Clock clock) {
        this.teams = teams;
        this.keys = keys;
        this.settings = settings;
        this.reports = reports;
        this.diagnoser = diagnoser;
        this.watermarks = watermarks;
        this.limits = limits;
        this.dashboards = dashboards;
        this.pendingFile = pendingFile;
        this.pluginTypes = pluginTypes;
        this.state = state;
        this.consoleUrl = consoleUrl;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        Supplier<AlertingService> service = () -> currentTerm().service;
        Stream.of(
                        new AlertApi(service, clock),
                        pendingFile.around(new RuleApi(service, reports, watermarks, clock)),
                        pendingFile.around(new SenderApi(service)),
                        new DefinitionFileApi(service, () -> currentTerm().files, limits, dashboards))
                .forEach(api -> api.mount(routes.leaderOnly()));
    }

    /** A request can get here just after the server has stopped leading. */
    private Term currentTerm() {
        return Optional.ofNullable(term)
                .orElseThrow(() -> new ProblemException(
                        503, "unreachable", "This server has just stopped evaluating alerts. Try again shortly."));
    }

    /** Starts evaluating and sending over the leader's store, until the hook is run. */
    public void lead(Store store, PeriodicTasks tasks, ShutdownHook hook) throws IOException {
        boolean demo = settings.get(Setting.DEMO);
        ConsoleUrl links = new ConsoleUrl(
                store, consoleUrl, !settings.get(Setting.PUBLIC_URL).isEmpty());
        SenderRegistry senders = new SenderRegistry(store, pluginTypes, links, keys, clock);
        hook.addDisposable(senders::close, ShutdownOrder.THREADS);
        long firstMillis = clock.millis() - (demo ? DEMO_HISTORY.toMillis() : 0);
        AlertingService service = new AlertingService(
                store,
                senders,
                reports,
                diagnoser,
                teams,
                new ServerFigures(state, senders),
                consoleUrl,
                firstMillis,
                clock);
        DefinitionFileApplier files = new DefinitionFileApplier(store, service, limits, dashboards.repository);
        tasks.repeat("alerts", Duration.ofMillis(200), () -> {
            files.finish();
            // The demo saves its rules once its history is in.
            if (!demo || service.rules.isSaved()) {
                service.engine.tick();
            }
        });
        StoreOutageAlert storeOutage = new StoreOutageAlert(
                () -> state.get().store().problem(), service.rules, service.silences, senders, consoleUrl, clock);
        tasks.repeat("store-alarm", Duration.ofSeconds(1), storeOutage::tick);
        term = new Term(service, files);
        hook.addDisposable(() -> term = null, ShutdownOrder.THREADS);
    }
}
