package io.catamount.consumer.internal.period;

import io.catamount.consumer.analyzer.Cell;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One hour's tasks, which hold all that is unsaved of the trees that began in it. {@link PeriodManager} guards it. */
final class Period {
    private final Map<TaskGroup<?>, List<? extends PeriodTask<?>>> tasks = new HashMap<>();
    private boolean scheduled;

    /** Whether the clock keeps it open. Otherwise it has ended, or was reopened for late or early trees. */
    boolean isScheduled() {
        return scheduled;
    }

    void setScheduled(boolean value) {
        scheduled = value;
    }

    <C extends Cell<C>> List<PeriodTask<C>> startTasks(TaskGroup<C> group) {
        tasks.computeIfAbsent(group, TaskGroup::newTasks);
        return tasksOf(group);
    }

    @SuppressWarnings("unchecked") // A group is only ever mapped to tasks that it made.
    <C extends Cell<C>> List<PeriodTask<C>> tasksOf(TaskGroup<C> group) {
        return (List<PeriodTask<C>>) tasks.getOrDefault(group, List.of());
    }

    void dropTasks(TaskGroup<?> group) {
        tasks.remove(group);
    }

    /** Whether it has ended and every analyzer has saved its share. */
    boolean isFinished() {
        return !scheduled && tasks.isEmpty();
    }
}
