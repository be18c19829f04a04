package io.catamount.consumer.internal.period;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The open periods. Safe for any thread.
 *
 * <p>Ending a period never discards anything: it only asks for a checkpoint, and the period goes when the last analyzer
 * has saved its tasks' changes. A tree for an hour that is not open reopens it, and those changes merge into the stored
 * report in the same way. So late data, a long pause and recovery all take the ordinary path.
 */
public final class PeriodManager {
    private final NavigableMap<Long, Period> periods = new TreeMap<>();

    /** Opens the periods that are due and ends every one that is overdue. Returns whether any ended. */
    public synchronized boolean tick(long nowMillis) {
        Set<Long> due = PeriodStrategy.openAt(nowMillis);
        due.forEach(this::open);
        boolean ended = false;
        for (Map.Entry<Long, Period> entry : periods.entrySet()) {
            boolean isDue = due.contains(entry.getKey());
            ended |= entry.getValue().scheduled && !isDue;
            entry.getValue().scheduled = isDue;
        }
        periods.values().removeIf(Period::isFinished);
        return ended;
    }

    /** The group's tasks for the period that starts then, opening it if need be. */
    synchronized List<PeriodTask> startTasks(long startMillis, TaskGroup group, long generation) {
        return open(startMillis).startTasks(group, generation);
    }

    /** The group's tasks in every period. */
    synchronized List<PeriodTask> tasksOf(TaskGroup group) {
        return periods.values().stream()
                .flatMap(period -> period.tasksOf(group).stream())
                .toList();
    }

    /** Lets go of the tasks whose changes are now in the store. */
    synchronized void saved(TaskGroup group, long generation) {
        periods.values().forEach(period -> period.dropTasks(group, generation));
        periods.values().removeIf(Period::isFinished);
    }

    public synchronized List<Long> openPeriods() {
        return List.copyOf(periods.keySet());
    }

    private Period open(long startMillis) {
        return periods.computeIfAbsent(startMillis, start -> new Period());
    }
}
