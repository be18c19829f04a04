package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static io.catamount.alerting.internal.engine.AlertingFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.notification.Silence;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When minutes are evaluated: through a restart, a lag, and a clock that was wrong. */
class AlertEngineTest {
    private static final String FAILING = "{measure: failureRate, atLeast: 0.1, minutes: 3}";
    private static final String RULE =
            "\n- {name: %s, source: server, where: {name: diskFreeMb}, conditions: [{measure: max, atLeast: 0}]}";

    private AlertingFixture rig;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        rig = new AlertingFixture(data);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void aRestartNeitherFiresAgainNorSkipsAMinute() throws IOException {
        rig.addSender("ops");
        rig.requestRule(FAILING);
        assertThat(rig.times(2, one -> one.requests(10, 5)).states()).containsExactly("pending");
        rig.restartAfter(Duration.ZERO);
        Incident alert = rig.requests(10, 5).evaluate().get(0);

        rig.requests(10, 5).requests(10, 5).deliver();
        rig.restartAfter(Duration.ofMinutes(1));

        assertThat(rig.states()).hasSize(1);
        assertThat(rig.evaluate().get(0).alert().id()).isEqualTo(alert.alert().id());
        assertThat(alert.alert().firedMillis()).isEqualTo(NOW + 3 * MINUTE);
        assertThat(rig.story(alert)).containsExactly("fired", "sent ops");
    }

    @Test
    void underASteadyLagEachMinuteIsJudgedOnceItIsCounted() throws IOException {
        rig.requestRule(FAILING);
        rig.times(4, one -> one.requests(10, 10)).deliver();
        rig.countedUntilMillis = NOW + 3 * MINUTE;
        rig.clock.advance(Duration.ofMillis(4 * MINUTE + AlertEngine.DELAY_MILLIS));

        rig.service.engine.tick();

        assertThat(rig.service.engine.snapshot().evaluatedUntilMillis()).isEqualTo(NOW + 3 * MINUTE);
        assertThat(rig.service.engine.snapshot().firing()).hasSize(1);
    }

    @Test
    void theAlertsCanBeReadWhileAMinuteIsJudged() throws IOException {
        rig.requestRule(FAILING);
        rig.times(3, one -> one.requests(10, 5)).evaluate();
        List<AlertEngine.Snapshot> read = new ArrayList<>();
        // So long a lag is not waited for, so every query is one of an evaluation.
        rig.requests(10, 5).skip(5).deliver();
        rig.duringQuery = () -> {
            rig.duringQuery = () -> {};
            read.add(CompletableFuture.supplyAsync(rig.service.engine::snapshot)
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join());
        };

        rig.evaluate();

        assertThat(read).singleElement().satisfies(snapshot -> {
            assertThat(snapshot.evaluatedUntilMillis()).isEqualTo(NOW + 3 * MINUTE);
            assertThat(snapshot.firing()).hasSize(1);
        });
    }

    @Test
    void anAlertThatASlowClockLetLapseIsSentAgainOnceTheClockIsRight() throws IOException {
        rig.addSender("ops");
        rig.define(
                "rules: [{name: Calls, source: requests, domain: shop, conditions: [{measure: count, atLeast: 1}]}]");
        Incident first = rig.requests(10, 0).evaluate().get(0);

        rig.restartAfter(Duration.ofDays(-365));
        assertThat(rig.history()).hasSize(1);
        rig.restartAfter(Duration.ofDays(365));
        Incident again = rig.requests(10, 0).evaluate().get(0);

        assertThat(again.alert().id()).isNotEqualTo(first.alert().id());
        Await.until(() -> rig.receivedBy("ops").stream()
                .anyMatch(one -> one.title().startsWith("Warning: Calls")
                        && one.alerts().get(0).id().equals(again.alert().id())));
    }

    @Test
    void whatHappenedUnderAClockThatWasAheadPutsOffNoRepeatAndEndsNoSilence() throws IOException {

        rig.addSender("ops");
        rig.define("routes: [{senders: [ops], repeatMinutes: 2}]\nrules:" + RULE.formatted("Before"));
        rig.silence("Other", "*", Map.of(), NOW + 10 * MINUTE);
        Incident before = rig.skip(1).evaluate().get(0);
        rig.define("rules:" + RULE.formatted("Before") + RULE.formatted("Ahead"));
        Incident ahead = rig.skip(12).evaluate().get(1);
        rig.silence("Another", "*", Map.of(), NOW + 60 * MINUTE);
        int eventsAhead = rig.story(before).size();

        rig.restartAfter(Duration.ofMinutes(-12));
        rig.skip(-12).evaluate();
        rig.skip(3).evaluate();

        assertThat(ahead.alert().rule()).isEqualTo("Ahead");
        SoftAssertions.assertSoftly(softly -> {
            softly.assertThat(rig.story(ahead)).contains("lapsed");
            softly.assertThat(rig.story(before)).hasSize(eventsAhead + 1).endsWith("sent ops");
            softly.assertThat(rig.service.silences.all())
                    .extracting(Silence::rule)
                    .contains("Other");
        });
    }
}
