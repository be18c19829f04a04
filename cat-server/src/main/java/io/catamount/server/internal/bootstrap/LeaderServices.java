package io.catamount.server.internal.bootstrap;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.alerting.AlertingFeature;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import java.io.IOException;
import java.util.List;

/** The part of the {@link Wiring} that only one server of a cluster runs: alerts and their senders. */
final class LeaderServices implements Disposable {
    /** State that survives a change of leader. */
    record Parts(AlertingFeature alerting, TaskSupervisor supervisor) {}

    private final ShutdownHook term = new ShutdownHook();

    LeaderServices(Parts parts, Store store) throws IOException {
        PeriodicTasks tasks = new PeriodicTasks(parts.supervisor);
        term.addDisposable(tasks, ShutdownOrder.PERIODIC_TASKS);
        try {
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
