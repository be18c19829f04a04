package io.catamount.server.internal.bootstrap;

import io.catamount.alerting.internal.notification.StoreOutageAlert;
import io.catamount.alerting.internal.sender.ConsoleUrl;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.server.alert.SenderType;
import io.catamount.server.internal.alerting.AlertingFeature;
import io.catamount.server.internal.alerting.SenderApi;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.Api;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The part of the {@link Wiring} that only one server of a cluster runs: alerts, their senders, and OTLP's joins. */
final class LeaderServices implements Disposable {
    /** What outlasts any one server's turn at them. */
    record Parts(
            Settings settings,
            Reports reports,
            RetentionWatermarks horizons,
            LimitRepository limits,
            IngestFeature ingest,
            List<SenderType> senderTypes,
            Supplier<ServerState> state,
            String consoleUrl,
            TaskSupervisor supervisor,
            Clock clock) {}

    final List<Api> apis;
    final OtlpIntake otlp;

    private final ShutdownHook ends = new ShutdownHook();

    /** OTLP goes through {@code intake} into {@code log}.  */
    LeaderServices(Parts parts, MessageLog log, MessageConsumer intake, Store store) throws IOException {
        Settings settings = parts.settings;
        PeriodicTasks chores = new PeriodicTasks(parts.supervisor);
        ends.addDisposable(chores, ShutdownOrder.PERIODIC_TASKS);
        try {
            ConsoleUrl consoleUrl = new ConsoleUrl(
                    store, parts.consoleUrl, !settings.get(Setting.PUBLIC_URL).isEmpty());
            SenderRegistry senders = new SenderRegistry(store, parts.senderTypes, consoleUrl, parts.clock);
            ends.addDisposable(senders::close, ShutdownOrder.THREADS);
            otlp = parts.ingest.startOtlpIntake(log, intake, store, chores, ends);

            AlertingFeature alerts = new AlertingFeature(
                    store,
                    parts.reports,
                    parts.horizons,
                    senders,
                    parts.limits,
                    parts.state,
                    parts.consoleUrl,
                    settings.get(Setting.DEMO),
                    parts.clock);
            chores.repeat("alerts", Duration.ofMillis(200), alerts::tick);
            StoreOutageAlert alarm = new StoreOutageAlert(
                    () -> parts.state.get().store().problem(),
                    alerts.rulebook,
                    alerts.silences,
                    senders,
                    parts.consoleUrl,
                    parts.clock);
            chores.repeat("store-alarm", Duration.ofSeconds(1), alarm::tick);
            apis = List.of(new SenderApi(senders, alerts.rulebook), alerts.alertApi, alerts.ruleApi, alerts.fileApi);
        } catch (IOException | RuntimeException e) {
            ends.destroyAll().forEach(e::addSuppressed);
            throw e;
        }
    }

    @Override
    public void destroy() throws IOException {
        List<Throwable> failures = ends.destroyAll();
        if (!failures.isEmpty()) {
            throw new IOException(failures.get(0).getMessage(), failures.get(0));
        }
    }
}
