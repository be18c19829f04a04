package io.catamount.server.internal.operations;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.engine.EngineState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server at one moment: what {@code /api/v1/state}, {@code /readyz} and {@code /metrics} all show.
 *
 * @param stoppedThreads a sentence for each that only a restart brings back
 * @param notices problems that do not fail readiness
 * @param leaving why the server is draining or has been displaced, if so
 */
public record ServerState(
        EngineState engine,
        Connections connections,
        Disk disk,
        StoreState store,
        List<String> stoppedThreads,
        List<String> notices,
        @Nullable ReadinessFailure leaving,
        @Nullable ClusterState cluster) {
    /** The reason of a failure that only a restart removes. */
    static final String THREAD_STOPPED = "threadStopped";

    /** The reason of a failure during which intake goes on. */
    static final String STORE = "store";

    @Doc(name = "ConnectionCounts")
    public record Connections(@Doc("Where clients connect.") int port, int open, long turnedAway) {}

    @Doc(name = "DiskState")
    public record Disk(
            @JsonProperty("traceBytes") long logBytes,
            @JsonProperty("reportBytes") long storeBytes,

            @Doc("The cap in force: disk-cap, or the room on the disk if that is less.")
            long capBytes,

            @JsonIgnore long freeBytes,
            long failedWrites,
            @Doc(Doc.TIME) @Nullable Long tracesExpiredBefore) {}

    public record StoreState(
            @Doc(schema = "enum: [file, db, redis]") String mode,

            @Doc("Why it cannot be reached or written.") @Nullable
            String problem,

            @Doc("What is risky about its setup.") List<String> warnings) {}

    /** Why the server should not be sent traffic. The summary is for anybody, and the detail may name paths and hosts. */
    public record ReadinessFailure(String reason, String summary, String detail) {}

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

    /** Has every reason, even those with no trees. */
    Map<RefusalReason, Long> refusedByReason() {
        Map<RefusalReason, Long> counts = new EnumMap<>(RefusalReason.class);
        for (RefusalReason reason : RefusalReason.values()) {
            counts.put(reason, engine.trees().refusedByReason().getOrDefault(reason, 0L));
        }
        return counts;
    }

    /** Empty when the server is ready. */
    List<ReadinessFailure> readinessFailures() {
        List<ReadinessFailure> failures =
                new ArrayList<>(Stream.ofNullable(leaving).toList());
        stoppedThreads.forEach(thread -> failures.add(new ReadinessFailure(
                THREAD_STOPPED, "A thread has stopped, so the server must be restarted. See /api/v1/state.", thread)));
        String logProblem = engine.logProblem();
        if (logProblem != null) {
            failures.add(new ReadinessFailure(
                    cluster == null ? "disk" : "kafka",
                    (cluster == null ? "The disk is full or failing" : "Kafka takes nothing")
                            + ", so intake is held back. See /api/v1/state.",
                    "Intake is held back: " + logProblem));
        }
        if (store.problem != null) {
            failures.add(new ReadinessFailure(
                    STORE,
                    "The store is down. See /api/v1/state.",
                    "The store is down, so counting and alerts wait: " + store.problem));
        }
        if (cluster == null) {
            stalledAnalyzers()
                    .forEach(analyzer -> failures.add(
                            new ReadinessFailure(STORE, "Reports cannot be saved. See /api/v1/state.", analyzer)));
        }
        if (!engine.recovered()) {
            failures.add(new ReadinessFailure(
                    "recovering",
                    notices.isEmpty() ? "The log is being replayed." : "Counting has not caught up. See /api/v1/state.",
                    "The log is being replayed: " + engine.trees().pending() + " trees are pending"));
        }
        return failures;
    }

    /** All that is wrong, whether or not it fails readiness. */
    public List<String> problems() {
        return Stream.of(
                        readinessFailures().stream().map(ReadinessFailure::detail),
                        stalledAnalyzers(),
                        overload(),
                        notices.stream())
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }

    /** It does not fail readiness, which would take the traffic from a server that counts as much of it as it can. */
    private Stream<String> overload() {
        long seconds = engine.analyzers().stream()
                .filter(analyzer -> !analyzer.plugin() && analyzer.problem() == null)
                .mapToLong(EngineState.Analyzer::lagSeconds)
                .max()
                .orElse(0);
        return seconds >= (engine.pushingBack() ? 3 : 15) && store.problem == null && engine.recovered()
                ? Stream.of("Counting cannot keep up, and is " + seconds + " s behind"
                        + (engine.pushingBack() ? ", so intake is held back" : ""))
                : Stream.empty();
    }

    /** Analyzers that wait for the store are left out, as the store has a line of its own. */
    private Stream<String> stalledAnalyzers() {
        return engine.analyzers().stream()
                .filter(analyzer -> analyzer.problem() != null && !analyzer.plugin() && !analyzer.waitingForStore())
                .map(analyzer -> "The " + analyzer.name() + " analyzer " + analyzer.problem());
    }
}
