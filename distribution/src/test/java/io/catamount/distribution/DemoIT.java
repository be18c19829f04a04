package io.catamount.distribution;

import static io.catamount.distribution.DemoProcess.CAUSE_DOMAIN;
import static io.catamount.distribution.DemoProcess.CAUSE_STATEMENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Assistant;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** Ranges are in minutes from the one in which the demo started. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class DemoIT {
    private static final long MINUTE = 60_000;
    private static final int HISTORY = 26 * 60;
    private static final int INCIDENT_PERIOD = 140;
    private static final List<String> SERVICES =
            List.of("storefront", "catalog", "cart", "checkout", "inventory", "payment", "worker");

    static DemoProcess demo;
    private static Api api;
    private static long origin;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        demo = DemoProcess.start(folder, "--ingest-token=only-for-this-test", "--sample=0.01");
        api = demo.api();
        // The first heartbeats are in the first minute of the history.
        long now = System.currentTimeMillis();
        long before = now - (HISTORY + 30) * MINUTE;
        for (JsonNode point : api.report("heartbeat", "cart", before, now, "step", "minute", "name", "heartbeats")
                .path("series")) {
            if (point.path("count").asLong() > 0) {
                origin = point.path("time").asLong() + HISTORY * MINUTE;
                break;
            }
        }
        assertThat(origin).isBetween(api.state().path("started").asLong() - 2 * MINUTE, now);
    }

    @AfterAll
    static void stop() {
        if (demo != null) {
            demo.close();
            System.out.print(demo.output());
        }
    }

    @Test
    void printsOneLink() {
        assertThat(demo.output()).containsOnlyOnce("/#/enter?code=");
        assertThat(demo.link()).startsWith("http://127.0.0.1:" + demo.httpPort() + "/");
    }

    @Test
    void losesNothing() {
        JsonNode books = api.state().path("trees");

        assertThat(books.path("refused").asLong()).isZero();
        assertThat(books.path("duplicates").asLong()).isZero();
        assertThat(books.path("counted").asLong())
                .isGreaterThan(100_000)
                .isEqualTo(
                        books.path("received").asLong() - books.path("pending").asLong());
    }

    @Test
    void fillsEveryReportExactly() {
        for (String report : List.of(
                "transaction",
                "event",
                "problem",
                "dependency",
                "matrix",
                "storage",
                "top",
                "business",
                "heartbeat",
                "cross")) {
            for (String service : SERVICES) {
                JsonNode answer = Await.until(
                        () -> api.get("/api/v1/reports/" + report + "?domain=" + service + range(-HISTORY, 0)),
                        found -> !Api.reasons(found).contains("lagging"));

                assertThat(Api.reasons(answer)).as("%s of %s", report, service).isEmpty();
                // The worker makes and serves no remote calls.
                assertThat(answer.path("rows").isEmpty())
                        .as("%s of %s is empty", report, service)
                        .isEqualTo(report.equals("cross") && service.equals("worker"));
            }
        }
    }

    @Test
    void hasTwoEnvironmentsAndPodsThatWereReplaced() {
        assertThat(api.get("/api/v1/domains").path("environments")).hasToString("[\"production\",\"staging\"]");
        assertThat(api.get("/api/v1/reports/top?environment=staging")
                        .path("rows")
                        .findValuesAsText("domain"))
                .containsExactlyInAnyOrder("storefront", "cart");
        JsonNode pods = api.get("/api/v1/instances?domain=cart");
        assertThat(pods.path("instances").findValuesAsText("version")).containsExactly("1.3.0", "1.3.0");
        assertThat(pods.path("retiredCount").asInt()).isEqualTo(6);
    }

    @Test
    void namesBothEndsOfEveryCall() {
        assertThat(api.get("/api/v1/reports/cross?domain=checkout" + range(-60, -20))
                        .path("rows"))
                .hasSize(5)
                .allSatisfy(row -> {
                    assertThat(row.at("/server/count").asLong()).isPositive();
                    assertThat(row.path("gapMs").asDouble()).isBetween(0.5, 5.0);
                });
    }

    @Test
    void hasAnNPlusOneQuery() {
        JsonNode row = api.get("/api/v1/reports/matrix?domain=checkout&name=GET%20/orders" + range(-60, 0))
                .at("/rows/0");

        assertThat(row.at("/repeatedSql/name").asText()).contains("order_items");
        assertThat(row.at("/repeatedSql/times").asInt()).isGreaterThan(10);
    }

    @Test
    void isHealthyBetweenIncidents() {
        for (int end = -10; end >= (PackagedProduct.LONG ? -55 : -10); end -= 15) {
            assertThat(api.get("/api/v1/reports/top?" + range(end - 15, end)).path("rows"))
                    .hasSameSizeAs(SERVICES)
                    .allSatisfy(row -> {
                        assertThat(share(row, "failures")).isLessThan(0.01);
                        assertThat(share(row, "slow")).isLessThan(0.05);
                    });
            for (String service : SERVICES) {
                JsonNode changes = changes(service, end);
                assertThat(changes.path("verdict").asText()).as("%s", changes).isEqualTo("unchanged");
            }
        }
    }

    @Test
    void failsAllTheWayUpInTheIncident() {
        for (String service : List.of("inventory", "checkout", "storefront")) {
            JsonNode total = api.get("/api/v1/reports/top?domain=" + service + range(-15, 0))
                    .path("total");

            assertThat(share(total, "failures")).as(service).isGreaterThan(0.05);
        }
    }

    @Test
    void theDiagnosisNamesTheStatementTheTenantAndTheCanaryAndNothingElse() {
        JsonNode causes = api.get("/api/v1/diagnosis?" + range(-15, 0)).path("causes");

        assertThat(causes.valueStream()
                        .map(cause -> cause.path("domain").asText() + " "
                                + cause.at("/particulars/0/value").asText()))
                .containsExactly(CAUSE_DOMAIN + " ", "storefront globex", "catalog 1.1.0");
        assertThat(causes.at("/0/affected").findValuesAsText("service"))
                .containsExactly("storefront", "checkout", CAUSE_DOMAIN);
    }

    @Test
    void anAssistantGoesFromWhatIsWrongToTheCauseAndItsTrace() {
        try (Assistant assistant = new Assistant(demo.httpPort(), ServerProcess.TOKEN)) {
            JsonNode diagnosis = assistant.ask("diagnose");
            JsonNode cause = diagnosis.at("/data/causes/0");
            assertThat(cause.path("domain").asText()).as("%s", diagnosis).isEqualTo(CAUSE_DOMAIN);
            assertThat(cause.at("/evidence/0/subject/name").asText()).isEqualTo(CAUSE_STATEMENT);
            assertThat(diagnosis.path("link").asText()).contains("/#/diagnosis?environment=production&from=");

            // The callers of a live request may still be on their way.
            JsonNode trace = Await.until(
                    () -> assistant.ask("trace", "id", cause.path("badTraceId").asText()),
                    answer -> answer.at("/completeness/complete").asBoolean());
            JsonNode spans = trace.at("/data/spans");
            assertThat(spans.at("/0/service").asText()).isEqualTo("storefront");
            assertThat(spans.valueStream()
                            .max(Comparator.comparingDouble(
                                    span -> span.path("criticalMs").asDouble())))
                    .hasValueSatisfying(span -> assertThat(span.path("service").asText() + " "
                                    + span.path("name").asText())
                            .isEqualTo(CAUSE_DOMAIN + " " + CAUSE_STATEMENT));

            JsonNode deploys = assistant.ask("deploys", "domain", "catalog");
            assertThat(deploys.at("/data/deploys/0/version").asText() + " "
                            + deploys.at("/data/deploys/0/verdict").asText())
                    .isEqualTo("1.1.0 bad");
            assertThat(List.of(diagnosis, trace, deploys))
                    .allSatisfy(answer -> assertThat(answer.toString()).hasSizeLessThan(12_000));
        }
    }

    @Test
    void ranksTheStatementFirstWithItsWholeTrace() {
        assertIsTheCause(api.get("/api/v1/changes?domain=" + CAUSE_DOMAIN));
    }

    /** The previous incident stands in for the ten minutes that this one has yet to run. */
    @Test
    void keepsItFirstToTheEndOfAnIncident() {
        for (int end = 0; end <= 11; end++) {
            assertIsTheCause(changes(CAUSE_DOMAIN, end - INCIDENT_PERIOD));
        }
    }

    @Test
    void keepsTheOldestTraces() {
        JsonNode row = api.get("/api/v1/reports/transaction?domain=payment&type=URL" + range(-HISTORY, 10 - HISTORY))
                .at("/rows/0");

        assertThat(wholeTrace(row.path("slowestTraceId").asText()))
                .containsExactlyInAnyOrder("storefront", "checkout", "cart", "inventory", "payment");
    }

    @Test
    void goesOnLive() {
        long since = System.currentTimeMillis();

        Await.until(
                () -> api.get("/api/v1/live?domain=storefront&type=URL&seconds=3"),
                live -> live.path("from").asLong() > since
                        && live.at("/rows/0/count").asLong() > 0);
    }

    @Nested
    @Order(1)
    class InTheConsole extends ConsoleOverDemo {}

    @Nested
    @Order(2)
    class AtTheEnd {
        @Test
        void closesItsClientsBeforeTheServer() {
            demo.terminate();

            assertThat(demo.output())
                    .contains("All that was received is saved")
                    .doesNotContain("Exception in", "cannot send", "closed before");
        }
    }

    /** The rules go back three hours, so they meet the incident before this one whole. */
    @Test
    void anIncidentFiresOneAlertThatNamesItsCauseAndLaterOneRecovery() {
        Api api = demo.api();
        JsonNode firing = Await.until(
                        () -> api.get("/api/v1/alerts"),
                        alerts -> alerts.path("judgedUntil").asLong() > System.currentTimeMillis() - 120_000)
                .path("alerts");
        JsonNode ended = api.get("/api/v1/alert-history").path("alerts");

        assertThat(firing.valueStream()
                        .map(alert -> alert.path("domain").asText() + " "
                                + alert.path("state").asText()))
                .containsExactly("storefront firing", "catalog firing");
        assertThat(ended.findValuesAsText("state")).containsExactly("resolved");
        assertThat(List.of(firing.get(0), ended.get(0))).allSatisfy(alert -> {
            assertThat(alert.path("findings").toString()).contains(CAUSE_STATEMENT);
            assertThat(alert.at("/findings/0").asText()).startsWith(CAUSE_DOMAIN + ": ");
        });
    }

    private static void assertIsTheCause(JsonNode changes) {
        JsonNode first = changes.at("/findings/0");
        assertThat(first.at("/subject/name").asText()).as("%s", changes).isEqualTo(CAUSE_STATEMENT);
        assertThat(wholeTrace(first.path("traceId").asText())).contains("storefront", "checkout", CAUSE_DOMAIN);
    }

    /** The domains of a trace that has one top, and each tree within its caller to the precision of their starts. */
    private static List<String> wholeTrace(String id) {
        // The callers of a live request may still be on their way.
        JsonNode trees = Await.until(
                        () -> api.trace(id).json(),
                        trace -> trace.path("missingCount").asInt(-1) == 0)
                .path("trees");
        assertThat(trees).filteredOn(tree -> tree.path("parent").isNull()).hasSize(1);
        for (JsonNode tree : trees) {
            if (!tree.path("parent").isNull()) {
                JsonNode caller = trees.path(tree.at("/parent/tree").asInt()).at("/spans/0");
                JsonNode callee = tree.at("/spans/0");
                assertThat(callee.path("start").asLong())
                        .isGreaterThanOrEqualTo(caller.path("start").asLong());
                assertThat(end(callee)).isLessThan(end(caller) + 1);
            }
        }
        return trees.valueStream().map(tree -> tree.path("domain").asText()).toList();
    }

    private static double end(JsonNode span) {
        return span.path("start").asDouble() + span.path("durationMs").asDouble();
    }

    private static double share(JsonNode row, String field) {
        return row.path(field).asDouble() / row.path("count").asDouble();
    }

    private static JsonNode changes(String service, int end) {
        return api.get("/api/v1/changes?domain=" + service + range(end - 15, end));
    }

    private static String range(int from, int to) {
        return "&from=" + (origin + from * MINUTE) + "&to=" + (origin + to * MINUTE);
    }
}
