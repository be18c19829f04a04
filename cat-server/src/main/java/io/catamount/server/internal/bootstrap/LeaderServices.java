package io.catamount.server.internal.bootstrap;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.server.internal.alerting.AlertingFeature;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import java.io.IOException;
import java.util.List;

/** The part of the {@link Wiring} that only one server of a cluster runs: alerts, their senders, and OTLP's joins. */
final class LeaderServices implements Disposable {
    /** State that survives a change of leader. */
    record Parts(IngestFeature ingest, AlertingFeature alerting, TaskSupervisor supervisor) {}

    final OtlpIntake otlp;

    private final ShutdownHook term = new ShutdownHook();

    /** OTLP goes through {@code intake} into {@code log}.  */
    LeaderServices(Parts parts, MessageLog log, MessageConsumer intake, Store store) throws IOException {
        PeriodicTasks tasks = new PeriodicTasks(parts.supervisor);
        term.addDisposable(tasks, ShutdownOrder.PERIODIC_TASKS);
        try {
            otlp = parts.ingest.startOtlpIntake(log, intake, store, tasks, term);

            parts.alerting.lead(store, tasks, term);
        } catch (IOException | RuntimeException e) {
            term.destroyAll().forEach(e::addSuppressed);
            throw e;
        }
    }

    @Override
    public void destroy() throws IOException {
        List<Throwable> failures = term.destroyAll();
        if (!failures.isEmpty()) {
            throw new IOException(failures.get(0).getMessage(), failures.get(0));
        }
    }
}
