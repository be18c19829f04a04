package io.catamount.alerting.internal.engine;

import static io.catamount.alerting.internal.engine.AlertingFixture.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.incident.Incident;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts over four services that call each other in a row. */
class SharedCauseTest {
    private static final List<String> CHAIN = List.of("front", "middle", "back", "ledger");

    private AlertingFixture alerting;
    private long traces;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        alerting = new AlertingFixture(data);
        alerting.addSender("ops");
        run(6, request -> false, request -> "1");
    }

    @AfterEach
    void stop() throws IOException {
        alerting.close();
    }

    @Test
    void aFaultThreeServicesDeepPagesOnceWhicheverRulesItBreaksAndWhen() throws IOException {
        alerting.define("""
                rules:
                  - {name: Quick, source: requests, domain: ledger, conditions: [{measure: failureRate, atLeast: 0.2}]}
                  - {name: Also quick, source: requests, domain: back, conditions: [{measure: failureRate, atLeast: 0.2}]}
                  - {name: Patient, source: requests, conditions: [{measure: failureRate, atLeast: 0.2, minutes: 3}]}
                """);

        List<Incident> firing = run(4, request -> request % 2 == 0, request -> "1");

        assertThat(firing)
                .hasSize(6)
                .allSatisfy(incident -> assertThat(incident.alert().findings().get(0))
                        .startsWith("ledger: URL /pay in ledger fails with 500"));
        assertThat(firing.stream()
                        .flatMap(incident -> incident.events().stream())
                        .map(Incident.Event::notification)
                        .filter(Objects::nonNull)
                        .distinct())
                .hasSize(1);
        assertThat(alerting.awaitReceived("ops", 1).get(0).alerts())
                .extracting(Alert::domain)
                .containsExactlyInAnyOrder("ledger", "back");
        assertThat(firing)
                .filteredOn(incident -> incident.alert().rule().equals("Patient"))
                .allSatisfy(incident -> assertThat(alerting.story(incident)).containsExactly("fired", "joined"));
    }

    @Test
    void anAlertThatWasHeldIsSentIfItIsGraverOrOutlastsTheOneThatWasSent() throws IOException {
        alerting.define("""
                rules:
                  - {name: First, source: requests, domain: ledger, conditions: [{measure: failureRate, atLeast: 0.4}]}
                  - {name: Graver, source: requests, domain: back, conditions: [{severity: critical, measure: failureRate, atLeast: 0.4, minutes: 3}]}
                  - {name: Lasting, source: requests, domain: front, conditions: [{measure: failureRate, atLeast: 0.1, minutes: 2}]}
                """);
        run(3, request -> request % 2 == 0, request -> "1");
        assertThat(alerting.awaitReceived("ops", 2))
                .extracting(Notification::title)
                .containsExactly("Warning: First in ledger", "Critical: Graver in back");

        Incident lasting = run(12, request -> request % 5 == 0, request -> "1").get(0);

        assertThat(alerting.story(lasting)).containsExactly("fired", "joined", "sent ops");
    }

    @Test
    void anAlertWhoseFindingsWereNotReadyGetsThemLater() throws IOException {
        alerting.rule("source: requests, domain: front", "{measure: failures, atLeast: 1}");

        Incident fired = run(1, request -> request == 0, request -> "1").get(0);
        Incident later = run(1, request -> request % 2 == 0, request -> "1").get(0);

        assertThat(fired.alert().findings()).isEmpty();
        assertThat(later.alert().findings().get(0)).startsWith("ledger: ");
        assertThat(alerting.story(later)).containsExactly("fired", "sent ops", "explained");
    }

    @Test
    void aDefaultRuleFiresOnABadCanaryAndEndsWhenItIsWithdrawn() {
        List<Incident> firing = run(3, request -> request % 40 == 0, request -> request % 20 == 0 ? "2" : "1");

        assertThat(firing).singleElement().extracting(Incident::alert).satisfies(alert -> {
            assertThat(alert.rule() + " " + alert.domain() + " " + alert.labels())
                    .isEqualTo("Bad deploy ledger {version=2}");
            assertThat(alert.findings().get(0)).startsWith("ledger: URL /pay fails more: 50% failing");
        });
        assertThat(run(6, request -> false, request -> "1")).isEmpty();
    }

    /** So many minutes of 120 requests. The functions say whether the last service fails one, and in which version. */
    private List<Incident> run(int minutes, IntPredicate fails, IntFunction<String> version) {
        List<Incident> firing = List.of();
        for (int minute = 0; minute < minutes; minute++) {
            for (int request = 0; request < 120; request++) {
                trace(
                        alerting.minute + request * MINUTE / 120,
                        fails.test(request) ? "500" : "0",
                        version.apply(request));
            }
            firing = alerting.skip(1).evaluate();
        }
        return firing;
    }

    private void trace(long millis, String status, String lastVersion) {
        traces++;
        for (int depth = 0; depth < CHAIN.size(); depth++) {
            boolean last = depth == CHAIN.size() - 1;
            Span.Builder request = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", millis)
                    .durationMicros(20_000 - 4_000 * depth)
                    .status(status);
            if (!last) {
                request.child(Span.builder(SpanKind.TRANSACTION, "Call", "pay", millis)
                        .durationMicros(18_000 - 4_000 * depth)
                        .status(status)
                        .detail(SpanDetail.newBuilder().setW3CSpanId(depth + 1).build())
                        .build());
            }
            alerting.add(MessageTree.builder(new Origin(CHAIN.get(depth), "pod", ""), request.build())
                    .w3cIds(new W3cIds(1, traces, 100 + depth, depth))
                    .resource(Map.of("service.version", last ? lastVersion : "1"))
                    .build());
        }
    }
}
