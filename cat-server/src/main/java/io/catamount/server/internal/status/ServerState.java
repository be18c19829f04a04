package io.catamount.server.internal.status;

import io.catamount.consumer.internal.period.EngineState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server at one moment: what {@code /api/v1/state}, {@code /readyz} and {@code /metrics} all show.
 *
 * @param notices what is wrong, and no reason to send traffic elsewhere
 * @param leaving why the server is on its way out, if it is
 */
public record ServerState(
        EngineState engine,
        Connections connections,
        Disk disk,
        StoreState store,
        List<String> notices,
        @Nullable Obstacle leaving,
        @Nullable ClusterState cluster) {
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

    /** Empty when it is ready. */
    public List<Obstacle> obstacles() {
        List<Obstacle> obstacles = new ArrayList<>(Stream.ofNullable(leaving).toList());
        String logProblem = engine.logProblem();
        if (logProblem != null) {
            obstacles.add(new Obstacle(
                    cluster == null ? "disk" : "kafka",
                    (cluster == null ? "The disk is full or failing" : "Kafka takes nothing")
                            + ", so intake is held back. See /api/v1/state.",
                    "Intake is held back: " + logProblem));
        }
        // A store elsewhere is as far from every other server, and the log takes all until it is back.
        stalled()
                .filter(analyzer -> cluster == null && !(analyzer.waitingForStore() && !store.mode.equals("file")))
                .forEach(analyzer -> obstacles.add(
                        new Obstacle("store", "Reports cannot be saved. See /api/v1/state.", describe(analyzer))));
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
        Stream<String> ofStore = Stream.ofNullable(store.problem).map(problem -> "Intake goes on, but " + problem);
        // One line for a store that is down, and not one more for each analyzer.
        Stream<String> ofAnalyzers = stalled()
                .filter(analyzer -> store.problem == null || !analyzer.waitingForStore())
                .map(ServerState::describe);
        return Stream.of(obstacles().stream().map(Obstacle::inFull), ofStore, ofAnalyzers, notices.stream())
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }

    private Stream<EngineState.Analyzer> stalled() {
        return engine.analyzers().stream().filter(analyzer -> analyzer.problem() != null && !analyzer.plugin());
    }

    private static String describe(EngineState.Analyzer analyzer) {
        return "The " + analyzer.name() + " analyzer " + analyzer.problem();
    }
}
