package io.catamount.server.internal.catimport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportApiTest {
    private static final long HOUR = TestServer.HOUR;
    private static final long MINUTE = TestServer.MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long EIGHT = TestServer.TEN - 2 * HOUR;

    /** URL has its minutes, and SQL has neither those nor its names. */
    static final String TRANSACTIONS = """
            'report':'transaction','rows':[
            {'type':'URL','name':'/pay','host':'a','count':100,'failures':3,'durationsMs':[1000,2,90,20000],'percentilesMs':[8,20,30,60,90,90]},
            {'type':'URL','name':'/pay','host':'b','count':100,'durationsMs':[3000,5,400,200000],'percentilesMs':[25,50,70,200,400,400]},
            {'type':'URL','name':'/cart','host':'a','count':200,'durationsMs':[200,0,4,400],'percentilesMs':[1,2,2,3,4,4]},
            {'type':'SQL','name':'(unknown)','host':'a','count':7,'durationsMs':[70,10,10,700]}],
            'subtotals':[
            {'type':'URL','count':400,'durationsMs':[4200,0,400,0],'percentilesMs':[5.5,18,26,66,124,125]},
            {'type':'URL','name':'/pay','count':200,'durationsMs':[4000,2,400,0],'percentilesMs':[16.5,35,50,130,245,245],'minutes':[[1,150,3,3000,2,400],[40,50,0,1000,5,70]]},
            {'type':'URL','name':'/cart','count':200,'durationsMs':[200,0,4,0],'minutes':[[1,200,0,200,0,4,1,2,2,3,4,4]]},
            {'type':'URL','host':'a','count':300,'durationsMs':[1200,0,90,0],'minutes':[[1,300,3,1200,0,90]]},
            {'type':'URL','host':'b','count':100,'durationsMs':[3000,5,400,0],'minutes':[[1,50,0,2000,6,400],[40,50,0,1000,5,70]]}]""";

    @TempDir
    Path data;

    static Api.Reply post(TestServer server, String domain, long hour, String fields) {
        String body = "{'domain':'" + domain + "','hour':" + hour + "," + fields + "}";
        return server.api().call("POST", "/api/v1/imports", body.replace('\'', '"'));
    }

    static String outcome(TestServer server, String domain, long hour, String fields) {
        Api.Reply reply = post(server, domain, hour, fields);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json().path("outcome").asText();
    }

    static Api.Reply remove(TestServer server, String service, long hour) {
        return server.api().call("DELETE", "/api/v1/imports?domain=" + service + "&hour=" + hour, "");
    }

    private static String removal(TestServer server, String service, long hour) {
        return remove(server, service, hour).json().path("outcome").asText();
    }

    private static List<Double> percentiles(JsonNode row) {
        return Stream.of("p50Ms", "p90Ms", "p95Ms", "p99Ms", "p999Ms", "p9999Ms")
                .map(field -> row.path(field).asDouble())
                .toList();
    }

    private static JsonNode transactions(TestServer server, long from, long to, String... parameters) {
        return server.api().report("transaction", "shop", from, to, parameters);
    }

    @Test
    void eachRowAndSubtotalHasCatsOwnFiguresThroughARestart() {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            long hour = EIGHT - DAY;
            long midnight = Resolution.DAY.floor(hour);
            assertThat(transactions(server, midnight, midnight + DAY).path("rows"))
                    .isEmpty();
            assertThat(outcome(server, "shop", hour, TRANSACTIONS)).isEqualTo("imported");
            for (int round = 0; round < 2; round++) {
                JsonNode types = transactions(server, midnight, midnight + DAY);
                JsonNode url = types.at("/rows/0");
                assertThat(Stream.of("count", "failures", "sumMs", "minMs", "maxMs")
                                .map(field -> url.path(field).asLong()))
                        .containsExactly(400L, 3L, 4200L, 0L, 400L);
                assertThat(percentiles(url)).containsExactly(5.5, 18.0, 26.0, 66.0, 124.0, 125.0);
                assertThat(Api.reasons(types)).containsExactly("imported", "noRecords");
                assertThat(server.hour("shop", hour)
                                .at("/completeness/complete")
                                .asBoolean())
                        .isTrue();
                assertThat(percentiles(server.hour("shop", hour, "type", "URL", "name", "/pay")
                                .path("total")))
                        .containsExactly(16.5, 35.0, 50.0, 130.0, 245.0, 245.0);
                assertThat(percentiles(server.hour("shop", hour, "name", "/pay", "host", "b")
                                .path("total")))
                        .containsExactly(25.0, 50.0, 70.0, 200.0, 400.0, 400.0);
                assertThat(server.api().get("/api/v1/domains").findValuesAsText("name"))
                        .contains("shop");
                server.restartAfter(Duration.ofMinutes(10));
                assertThat(outcome(server, "shop", hour, TRANSACTIONS)).isEqualTo("present");
            }

            // The day has been read, and so cached, before it gets another hour.
            assertThat(outcome(server, "shop", hour + HOUR, TRANSACTIONS)).isEqualTo("imported");
            assertThat(transactions(server, midnight, midnight + DAY)
                            .at("/total/count")
                            .asLong())
                    .isEqualTo(814);
            // These come to the count of one hour's /pay, and must not be taken for it.
            JsonNode twoHours = transactions(server, midnight, midnight + DAY, "name", "/pay", "host", "b");
            assertThat(twoHours.at("/total/p50Ms").asDouble()).isCloseTo(25, withinPercentage(1));
            assertThat(twoHours.at("/total/p99Ms").asDouble()).isCloseTo(200, withinPercentage(1));
        }
    }

    @Test
    void aRangeThatCutsAnHourHasCatsMinutesOrElseTheWholeHour() {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            outcome(server, "shop", EIGHT, TRANSACTIONS);

            JsonNode urls = transactions(server, EIGHT + 30 * MINUTE, EIGHT + HOUR, "type", "URL");
            assertThat(TestServer.countsBy("name", urls)).containsOnly(entry("/pay", 50L));
            assertThat(Api.reasons(urls)).containsExactly("imported");
            JsonNode series =
                    server.hour("shop", EIGHT, "type", "URL", "step", "minute").path("series");
            assertThat(series).hasSize(60);
            assertThat(series.at("/1/count").asLong()).isEqualTo(350);
            assertThat(percentiles(transactions(server, EIGHT, EIGHT + 2 * MINUTE, "name", "/cart")
                            .path("total")))
                    .containsExactly(1.0, 2.0, 2.0, 3.0, 4.0, 4.0);

            JsonNode all = transactions(server, EIGHT + 30 * MINUTE, EIGHT + 31 * MINUTE);
            assertThat(all.at("/total/count").asLong()).isEqualTo(407);
            assertThat(all.path("from").asLong()).isEqualTo(EIGHT);
            assertThat(Api.reasons(all)).containsExactlyInAnyOrder("imported", "widened");
            JsonNode sql = server.hour("shop", EIGHT, "type", "SQL", "step", "minute");
            assertThat(sql.path("series").findValuesAsText("count")).containsExactly("7");
            assertThat(Api.reasons(sql)).contains("widened");

            long old = EIGHT - 20 * DAY;
            outcome(server, "shop", old, TRANSACTIONS);
            JsonNode pastMinutes = transactions(server, old + 5 * MINUTE, old + 6 * MINUTE, "type", "URL");
            assertThat(pastMinutes.at("/total/count").asLong()).isEqualTo(400);
            assertThat(Api.reasons(pastMinutes)).contains("widened");

            assertThat(Api.reasons(server.hour("shop", EIGHT, "type", "SQL", "name", "find")))
                    .contains("notImported");
            assertThat(Api.reasons(server.hour("shop", EIGHT, "httpMethod", "GET")))
                    .contains("notImported");
            for (String domain : List.of("shop", "")) {
                assertThat(Api.reasons(server.api().report("top", domain, EIGHT, EIGHT + HOUR)))
                        .containsExactly("notImported");
            }
            assertThat(Api.reasons(
                            server.api().get("/api/v1/traces?domain=shop&from=" + EIGHT + "&to=" + (EIGHT + HOUR))))
                    .contains("notImported");
        }
    }

    @Test
    void anHourThatWasCountedHereOrImportedUnderAnEarlierKeyIsNotDoubled() throws IOException {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", EIGHT + MINUTE, 1_000));
            String events = "'report':'event','rows':[{'type':'a','name':'b','host':'c','count':5}]";
            assertThat(outcome(server, "shop", EIGHT, TRANSACTIONS)).isEqualTo("counted");
            assertThat(outcome(server, "shop", EIGHT, events)).isEqualTo("counted");
            assertThat(server.count("shop", EIGHT)).isEqualTo(1);
            assertThat(Api.reasons(server.hour("shop", EIGHT))).isEmpty();

            long seven = EIGHT - HOUR;
            assertThat(outcome(server, "shop", seven, TRANSACTIONS)).isEqualTo("imported");
            assertThat(outcome(server, "shop", seven, events)).isEqualTo("imported");
            assertThat(outcome(server, "shop", seven, "'environment':'production'," + TRANSACTIONS))
                    .isEqualTo("present");
            assertThat(outcome(server, "shop", EIGHT, "'environment':'production'," + TRANSACTIONS))
                    .isEqualTo("counted");
            assertThat(outcome(server, "shop", seven, "'environment':'staging'," + TRANSACTIONS))
                    .isEqualTo("imported");
            assertThat(server.count("shop", seven)).isEqualTo(407);

            server.restartAfter(Duration.ZERO);
            JsonNode state = server.api().get("/api/v1/imports?domain=shop");
            assertThat(state.at("/imported/transaction")).hasToString("[[" + seven + ",407]]");
            assertThat(state.path("counted")).hasToString("[" + EIGHT + "]");
        }
    }

    @Test
    void aRemovedHourLeavesNothingAndCanBeImportedAgain() {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            String staging = "'environment':'staging',";
            String shop = "shop&environment=staging";
            long seven = EIGHT - HOUR;
            outcome(server, "shop", seven, staging + TRANSACTIONS);
            outcome(server, "shop", EIGHT, staging + TRANSACTIONS);
            outcome(server, "shop", EIGHT, staging + "'report':'event','rows':[]");
            outcome(server, "bank", EIGHT, staging + TRANSACTIONS);
            assertThat(server.count("shop", EIGHT)).isEqualTo(407);
            assertThat(remove(server, "shop", EIGHT).status()).isEqualTo(404);
            assertThat(remove(server, shop, EIGHT + 1).status()).isEqualTo(400);

            assertThat(removal(server, shop, EIGHT)).isEqualTo("removed");
            JsonNode minutes = transactions(server, EIGHT, EIGHT + 2 * MINUTE);
            assertThat(minutes.path("rows")).isEmpty();
            assertThat(Api.reasons(minutes)).containsExactly("noRecords");
            assertThat(server.count("shop", EIGHT)).isZero();
            assertThat(server.count("shop", seven)).isEqualTo(407);
            assertThat(server.count("bank", EIGHT)).isEqualTo(407);
            assertThat(Api.reasons(server.api().report("top", "", EIGHT, EIGHT + HOUR)))
                    .containsExactly("notImported");

            assertThat(outcome(server, "shop", EIGHT, staging + TRANSACTIONS)).isEqualTo("imported");
            assertThat(server.count("shop", EIGHT)).isEqualTo(407);
            removal(server, shop, EIGHT);
            removal(server, shop, seven);
            removal(server, "bank&environment=staging", EIGHT);
            JsonNode domains = server.api().get("/api/v1/domains");
            assertThat(domains.path("domains")).isEmpty();
            assertThat(domains.path("recordsBegin").asLong()).isEqualTo(TestServer.NOW);
            assertThat(server.api().call("/api/v1/audit").body()).contains("history.remove");
        }
    }

    @Test
    void aRemovalNeverTakesTheServersOwnCalls() throws IOException {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            long seven = EIGHT - HOUR;
            outcome(server, "shop", seven, TRANSACTIONS);
            outcome(server, "shop", EIGHT, TRANSACTIONS);
            outcome(server, "bank", EIGHT, TRANSACTIONS);
            server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", EIGHT + MINUTE, 1_000));
            server.deliver(new Sender("bank"), Call.event("Sale", "made", EIGHT + MINUTE));
            server.restartAfter(Duration.ZERO);
            server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", seven + MINUTE, 1_000));

            assertThat(removal(server, "shop", EIGHT)).isEqualTo("counted");
            assertThat(server.count("shop", EIGHT)).isEqualTo(408);
            // This late call is not stored yet, and so still apart.
            assertThat(removal(server, "shop", seven)).isEqualTo("removed");
            assertThat(removal(server, "bank", EIGHT)).isEqualTo("removed");
            server.restartAfter(Duration.ZERO);
            assertThat(server.count("shop", seven)).isOne();
            assertThat(server.count("bank", EIGHT)).isZero();
            assertThat(server.api()
                            .report("event", "bank", EIGHT, EIGHT + HOUR)
                            .at("/total/count")
                            .asLong())
                    .isOne();
            assertThat(server.api().get("/api/v1/domains").findValuesAsText("name"))
                    .containsExactly("bank", "shop");
        }
    }

    @Test
    void namesAreMaskedAndFoldedAndBadHoursAreRefusedByName() {
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            outcome(server, "shop", EIGHT, """
                    'report':'event','rows':[{'type':'URL','name':'/order/1','host':'a','count':1},
                    {'type':'URL','name':'/order/2','host':'a','count':2},{'type':'URL','name':'OTHERS','host':'a','count':4},
                    {'type':'URL','name':'/in?password=hunter2','host':'a','count':8}]""");
            JsonNode events = server.api().report("event", "shop", EIGHT, EIGHT + HOUR, "type", "URL");
            assertThat(TestServer.countsBy("name", events)).contains(entry("/order/{num}", 3L), entry("(other)", 4L));
            assertThat(events.toString()).doesNotContain("hunter2");
            assertThat(Api.reasons(events)).contains("capped");

            Map<String, Api.Reply> refusals = Map.of(
                    "2025-11-30T08:00:00Z is older than reports are kept",
                    post(server, "shop", EIGHT - 100 * DAY, TRANSACTIONS),
                    "2026-03-10T10:00:00Z has not been over",
                    post(server, "shop", TestServer.TEN, TRANSACTIONS),
                    "the start of an hour",
                    post(server, "shop", EIGHT + 1, TRANSACTIONS),
                    "rows[0].failures",
                    post(server, "shop", EIGHT, TRANSACTIONS.replace("'failures':3", "'failures':101")),
                    "subtotals[1].minutes[1]",
                    post(server, "shop", EIGHT, TRANSACTIONS.replace("[40,", "[60,")));
            refusals.forEach((words, reply) -> {
                assertThat(reply.status()).isEqualTo(400);
                assertThat(reply.body()).contains(words);
            });
            assertThat(server.count("shop", EIGHT)).isZero();
        }
    }
}
