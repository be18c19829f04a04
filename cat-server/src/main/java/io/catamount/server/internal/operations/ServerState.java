package io.catamount.server.internal.operations;

import io.catamount.consumer.internal.engine.EngineState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server at one moment: what {@code /api/v1/state}, {@code /readyz} and {@code /metrics} all show.
 *
 * @param stoppedThreads a sentence for each that only a restart brings back
 * @param notices what is wrong, and no reason to send traffic elsewhere
 * @param leaving why the server is on its way out, if it is
 */
public record ServerState(
        EngineState engine,
        Connections connections,
        Disk disk,
        StoreState store,
        List<String> stoppedThreads,
        List<String> notices,
        @Nullable Obstacle leaving,
        @Nullable ClusterState cluster) {
    /** The reason of an obstacle that only a restart removes. */
    public static final String THREAD_STOPPED = "threadStopped";

    /** The reason of an obstacle during which intake goes on. */
    public static final String STORE = "store";

    public record Connections(int port, int open, long turnedAway) {}

    public record Disk(
            long logBytes,
            long storeBytes,
            long capBytes,
            long freeBytes,
            long failedWrites,
            OptionalLong tracesExpiredBeforeMillis) {}

    public record StoreState(String mode, @Nullable String problem, List<String> warnings) {}

    /** Why the server should not be sent traffic: a word, a sentence for anybody, and one that may name paths and hosts. */
    public record Obstacle(String reason, String inBrief, String inFull) {}

    /** A store that is nearly full may take the probe's small write, and refuse a checkpoint. */
    public ServerState {
        if (store.problem == null) {
            store = new StoreState(
                    store.mode,
                    engine.analyzers().stream()
                            .filter(analyzer ->
                                    analyzer.waitingForStore() && analyzer.problem() != null && !analyzer.plugin())
                            .map(analyzer -> "the " + analyzer.name() + " analyzer " + analyzer.problem())
                            .findFirst()
                            .orElse(null),
                    store.warnings);
        }
    }

    /** Empty when it is ready. */
    public List<Obstacle> obstacles() {
        List<Obstacle> obstacles = new ArrayList<>(Stream.ofNullable(leaving).toList());
        stoppedThreads.forEach(thread -> obstacles.add(new Obstacle(
                THREAD_STOPPED, "A thread has stopped, so the server must be restarted. See /api/v1/state.", thread)));
        String logProblem = engine.logProblem();
        if (logProblem != null) {
            obstacles.add(new Obstacle(
                    cluster == null ? "disk" : "kafka",
                    (cluster == null ? "The disk is full or failing" : "Kafka takes nothing")
                            + ", so intake is held back. See /api/v1/state.",
                    "Intake is held back: " + logProblem));
        }
        if (store.problem != null) {
            obstacles.add(new Obstacle(
                    STORE,
                    "The store is down. See /api/v1/state.",
                    "The store is down, so counting and alerts wait: " + store.problem));
        }
        if (cluster == null) {
            stalled()
                    .forEach(analyzer -> obstacles.add(
                            new Obstacle(STORE, "Reports cannot be saved. See /api/v1/state.", analyzer)));
        }
        if (!engine.recovered()) {
            obstacles.add(new Obstacle(
                    "recovering",
                    notices.isEmpty() ? "The log is being replayed." : "Counting has not caught up. See /api/v1/state.",
                    "The log is being replayed: " + engine.trees().pending() + " trees are pending"));
        }
        return obstacles;
    }

    /** All that is wrong, whether or not it is an obstacle. */
    public List<String> problems() {
        return Stream.of(obstacles().stream().map(Obstacle::inFull), stalled(), notices.stream())
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }

    /** Those that wait for the store are left out, as it has a line of its own. */
    private Stream<String> stalled() {
        return engine.analyzers().stream()
                .filter(analyzer -> analyzer.problem() != null && !analyzer.plugin() && !analyzer.waitingForStore())
                .map(analyzer -> "The " + analyzer.name() + " analyzer " + analyzer.problem());
    }
}
