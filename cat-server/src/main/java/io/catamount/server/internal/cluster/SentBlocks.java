package io.catamount.server.internal.cluster;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one server has put in Kafka and no owner is known to have read, so that the tree counts show it as pending. For one thread. */
final class SentBlocks {
    /** Past this, runs grow longer instead. One that is partly read is then pending as a whole. */
    private static final int MAX_RUNS = 100;

    /** So many trees, the last of them at this offset. */
    record Run(int partition, long offset, long trees) {}

    private final Map<Integer, Deque<Run>> byPartition = new HashMap<>();

    void add(int partition, long offset, long trees) {
        Deque<Run> runs = byPartition.computeIfAbsent(partition, absent -> new ArrayDeque<>());
        if (runs.size() >= MAX_RUNS) {
            Deque<Run> halved = new ArrayDeque<>();
            while (runs.size() > 1) {
                long earlier = runs.remove().trees;
                Run later = runs.remove();
                halved.add(new Run(partition, later.offset, earlier + later.trees));
            }
            halved.descendingIterator().forEachRemaining(runs::addFirst);
        }
        runs.add(new Run(partition, offset, trees));
    }

    void forgetBefore(int partition, long offset) {
        byPartition.getOrDefault(partition, new ArrayDeque<>()).removeIf(run -> run.offset < offset);
    }

    List<Run> runs() {
        return byPartition.values().stream().flatMap(Deque::stream).toList();
    }
}
