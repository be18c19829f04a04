package io.catamount.consumer.internal.task;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.lifecycle.Disposable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the server's repeated work, each task on a thread of its own so that a slow one delays no other. */
public final class PeriodicTasks implements Disposable {
    private static final long STOP_SECONDS = 15;

    private final TaskSupervisor supervisor;
    private final List<TaskSupervisor.Task> tasks = new ArrayList<>();
    private final List<ScheduledExecutorService> threads = new ArrayList<>();

    /** Work that is tried again at its next turn, whatever it throws. */
    public interface Action {
        void run() throws IOException;
    }

    public PeriodicTasks(TaskSupervisor supervisor) {
        this.supervisor = supervisor;
    }

    public TaskSupervisor supervisor() {
        return supervisor;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public synchronized void repeat(String name, Duration pause, Action action) {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(new NamedThreads(name));
        threads.add(thread);
        TaskSupervisor.Task task = supervisor.task(name);
        tasks.add(task);
        thread.scheduleWithFixedDelay(() -> task.attempt(action::run), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Lets a running task finish: an interrupt would close the files that it has open. */
    @Override
    public synchronized void destroy() throws InterruptedException, TimeoutException {
        threads.forEach(ScheduledExecutorService::shutdown);
        for (ScheduledExecutorService thread : threads) {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                throw new TimeoutException("abandoned a task that ran for over " + STOP_SECONDS + " seconds");
            }
        }
        tasks.forEach(TaskSupervisor.Task::close);
    }
}
