package io.catamount.server.internal.status;

import io.catamount.consumer.period.EngineState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The server at one moment: what {@code /api/v1/state}, {@code /readyz} and {@code /metrics} all show. */
public record ServerState(
        EngineState engine,
        int clientPort,
        int connections,
        long connectionsTurnedAway,
        long logBytes,
        long storeBytes,
        long diskCapBytes,
        long diskFreeBytes,
        long failedWrites,
        OptionalLong tracesExpiredBeforeMillis) {
    /** Why the server should not be sent traffic now. Empty when it is ready. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (engine.logProblem() != null) {
            problems.add("Intake is held back: " + engine.logProblem());
        }
        for (EngineState.Analyzer analyzer : engine.analyzers()) {
            if (analyzer.problem() != null && !analyzer.plugin()) {
                problems.add("The " + analyzer.name() + " analyzer " + analyzer.problem());
            }
        }
        if (!engine.recovered()) {
            problems.add("The log is being replayed: " + engine.trees().pending() + " trees are pending");
        }
        return problems;
    }
}
