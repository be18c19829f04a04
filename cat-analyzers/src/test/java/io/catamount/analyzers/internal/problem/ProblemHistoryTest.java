package io.catamount.analyzers.internal.problem;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.analyzers.internal.changes.Explanation;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProblemHistoryTest {
    private static final long MINUTE_START = TestEngine.NOW;
    private static final long NOW = MINUTE_START + 45_000;
    private static final long DAY = 24 * HOUR;
    private static final long BEGINNING = MINUTE_START - 9 * DAY;

    private static TestEngine engine;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
        List<Call> requests = new ArrayList<>(
                List.of(request(BEGINNING), request(BEGINNING + HOUR, "Always"), request(NOW - 3 * DAY, "Back")));
        for (int i = 0; i < 150; i++) {
            requests.add(request(NOW - 40 * MINUTE));
            requests.add(request(NOW - MINUTE, "Always", "Back", "Fresh"));
        }
        engine.deliver(new Sender("history"), requests.toArray(Call[]::new));
        // History is read from the store.
        engine.restart();
    }

    @AfterAll
    static void stop() throws IOException {
        engine.close();
    }

    private static Call request(long millis, String... exceptions) {
        Call request = transaction("URL", "/", millis, 1_000);
        for (String name : exceptions) {
            request.with(event("Error", name, millis).status("ERROR"));
        }
        return request;
    }

    @Test
    void firstSeenReachesBackThroughAllThatIsKeptAndSaysWhereThatEnds() {
        assertThat(engine.rows("problem", "history", "name firstSeen maybeEarlier firstInRange historyFrom"))
                .containsExactly(
                        "Always %d true %d %d".formatted(BEGINNING + HOUR, NOW - MINUTE, BEGINNING),
                        "Back %d false %d %d".formatted(NOW - 3 * DAY, NOW - MINUTE, BEGINNING),
                        "Fresh %d false %d %d".formatted(NOW - MINUTE, NOW - MINUTE, BEGINNING));
    }

    @Test
    void anExceptionIsNewOnlyIfNoKeptReportHasIt() {
        long from = MINUTE_START - 14 * MINUTE;
        Explanation answer = engine.changes("history", from - HOUR, from, MINUTE_START + MINUTE);

        assertThat(answer.findings()).hasSize(3).allSatisfy(finding -> {
            boolean fresh = finding.subject().get("name").equals("Fresh");
            assertThat(finding.summary().contains("is new")).isEqualTo(fresh);
            assertThat(finding.firstSeen().isNew()).isEqualTo(fresh);
        });
    }
}
