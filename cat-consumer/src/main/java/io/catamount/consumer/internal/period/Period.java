package io.catamount.consumer.internal.period;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One hour's tasks, which hold all that is unsaved of the trees that began in it. {@link PeriodManager} guards it. */
final class Period {
    /** For each group, the tasks that are counting, and before them any that a checkpoint is saving. */
    private final Map<TaskGroup, List<PeriodTask>> tasks = new HashMap<>();

    /** Whether the clock keeps it open. Otherwise it has ended, or was reopened for late or early trees. */
    boolean scheduled;

    List<PeriodTask> startTasks(TaskGroup group, long generation) {
        List<PeriodTask> all = tasks.computeIfAbsent(group, absent -> new ArrayList<>());
        if (all.isEmpty() || all.get(all.size() - 1).generation != generation) {
            all.addAll(group.newTasks(generation));
        }
        return all.stream().filter(task -> task.generation == generation).toList();
    }

    List<PeriodTask> tasksOf(TaskGroup group) {
        return tasks.getOrDefault(group, List.of());
    }

    void dropTasks(TaskGroup group, long generation) {
        tasks.computeIfPresent(
                group,
                (same, all) -> all.removeIf(task -> task.generation == generation) && all.isEmpty() ? null : all);
    }

    /** Whether it has ended and every analyzer has saved its share. */
    boolean isFinished() {
        return !scheduled && tasks.isEmpty();
    }
}
