package io.catamount.server.internal.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.server.internal.web.QueryParameters;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HealthApiTest {
    @Test
    void aStoppedThreadFailsLivenessAndReadinessWhateverIsExcluded() {
        ServerState state = state(List.of(), List.of("The log thread has stopped: /secret/path"));

        assertThatThrownBy(api(state)::liveness)
                .hasMessageContaining("restarted")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> api(state).readiness(new QueryParameters("/readyz?exclude=store")))
                .hasMessageContaining("restarted");
        assertThat(state.problems()).containsExactly("The log thread has stopped: /secret/path");
    }

    @Test
    void aStoreThatPassesItsProbeAndRefusesACheckpointIsDownAndNoReasonToRestart() {
        ServerState state = state(
                List.of(
                        new EngineState.Analyzer("event", false, 0, 0, 0, "cannot save its report: disk full", true),
                        new EngineState.Analyzer("problem", false, 0, 0, 0, "cannot save its report: disk full", true)),
                List.of());

        assertThat(state.store().problem()).contains("disk full");
        assertThat(state.problems()).hasSize(1);
        assertThatThrownBy(() -> api(state).readiness(new QueryParameters("/readyz")))
                .hasMessageContaining("The store is down");
        api(state).liveness();
    }

    @Test
    void countingThatLagsIsAProblemAndNoReasonToTakeTheTrafficAway() {
        ServerState state =
                state(List.of(new EngineState.Analyzer("event", false, 90_000, 21, 0, null, false)), List.of());

        assertThat(state.problems()).containsExactly("Counting cannot keep up, and is 21 s behind");
        assertThat(state.readinessFailures()).isEmpty();
    }

    private static HealthApi api(ServerState state) {
        return new HealthApi(() -> state);
    }

    private static ServerState state(List<EngineState.Analyzer> analyzers, List<String> stoppedThreads) {
        return new ServerState(
                new EngineState(
                        new EngineState.TreeCounts(0, 0, 0, 0, 0, Map.of()),
                        true,
                        false,
                        null,
                        List.of(),
                        analyzers,
                        List.of()),
                new ServerState.Connections(0, 0, 0),
                new ServerState.Disk(0, 0, 1, 0, 0, null),
                new ServerState.StoreState("db", null, List.of()),
                stoppedThreads,
                List.of(),
                null,
                null);
    }
}
