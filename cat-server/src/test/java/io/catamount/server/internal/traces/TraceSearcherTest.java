package io.catamount.server.internal.traces;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceSearcherTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void findsExactlyTheSevenSlowFailuresAmongTenThousandTreesAndEachOpens() throws IOException {
        Sender sender = new Sender("shop");
        List<byte[]> frames = new ArrayList<>();
        List<String> planted = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            boolean wanted = i % 1_400 == 700;
            // The others fall short in just one way each.
            int flaw = wanted ? -1 : i % 3;
            frames.add(sender.binary(
                    transaction("URL", flaw == 0 ? "/cart" : "/pay", NOW - i, flaw == 1 ? 499_999 : 500_001)
                            .status(flaw == 2 ? "0" : "ERROR")));
            if (wanted) {
                planted.add(sender.lastId());
            }
        }
        server.deliver(frames);

        List<String> found = new ArrayList<>();
        List<Integer> pageSizes = new ArrayList<>();
        String next = "";
        do {
            JsonNode page = search("shop&type=URL&name=/pay&failed=true&minMs=500&limit=3&from=" + (NOW - MINUTE)
                    + "&to=" + (NOW + MINUTE) + "&next=" + next);
            found.addAll(page.findValuesAsText("id"));
            pageSizes.add(page.path("traces").size());
            next = page.path("next").asText("");
        } while (!next.isEmpty());

        assertThat(found).containsExactlyInAnyOrderElementsOf(planted);
        assertThat(pageSizes).containsExactly(3, 3, 1);
        assertThat(found).allMatch(id -> server.api().trace(id).status() == 200);
    }

    @Test
    void aReportsRowLeadsToItsTracesAndAHitShowsTheSpanThatMatched() throws IOException {
        Sender sender = new Sender("rows");
        server.deliver(
                sender,
                transaction("System", "TransactionAggregator", NOW, 0)
                        .with(transaction("Call", "/order/1", NOW, 0).data("@3;0;9;;")),
                transaction("URL", "/pay", NOW - 5, 9_500)
                        .with(
                                event("Step", "one", NOW - 4),
                                transaction("Call", "/order/123", NOW - 3, 2_000)
                                        .status("late")));

        JsonNode page = search("rows&name=" + Api.escape("/order/{num}"));

        assertThat(page.path("traces"))
                .containsExactly(new ObjectMapper().readTree("""
                {"id": "%s", "domain": "rows", "host": "10.0.0.1", "start": %d, "type": "URL", "name": "/pay",
                 "durationMs": 9.5, "status": "0", "failed": false, "anyFailed": true,
                 "match": {"span": 2, "type": "Call", "name": "/order/123", "start": %d, "durationMs": 2.0,
                           "status": "late", "failed": true}}""".formatted(sender.lastId(), NOW - 5, NOW - 3)));
        assertThat(page.path("next").isNull()).isTrue();
        assertThat(page.at("/completeness/complete").asBoolean()).isTrue();
    }

    @Test
    void aLateTreeIsFoundUnderItsOwnTimeAndNextCarriesTheRange() throws IOException {
        Call late = transaction("URL", "/", NOW - 3 * HOUR, 1);
        server.deliver(new Sender("late"), late, late);

        JsonNode first = search("late&limit=1&to=" + (NOW - 150 * MINUTE));
        JsonNode second = search("late&limit=1&next=" + first.path("next").asText());

        assertThat(search("late").path("traces")).isEmpty();
        assertThat(List.of(
                        first.at("/traces/0/id").asText(),
                        second.at("/traces/0/id").asText()))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.startsWith("late-"));
        assertThat(second.path("next").isNull()).isTrue();
    }

    @Test
    void aPeriodOfAnyZoneIsSearchedAndPagedAsTheReportCountsIt() throws IOException {
        Call late = transaction("URL", "/", NOW - 24 * HOUR, 1);
        server.deliver(new Sender("days"), late, late, transaction("URL", "/", NOW, 1));
        String yesterday = "days&period=day&zone=Asia/Shanghai&date=" + (NOW - 24 * HOUR);
        JsonNode report = server.api().get("/api/v1/reports/transaction?domain=" + yesterday);

        JsonNode first = search(yesterday + "&limit=1");
        // With no date the clock would choose today, as it does for a search that goes on past midnight.
        JsonNode second = search(
                "days&period=day&zone=Asia/Shanghai&next=" + first.path("next").asText());

        assertThat(report.at("/total/count").asInt()).isEqualTo(2);
        assertThat(List.of(first, second)).allSatisfy(page -> {
            assertThat(page.path("from")).isEqualTo(report.path("from"));
            assertThat(page.path("to")).isEqualTo(report.path("to"));
            assertThat(page.path("traces")).hasSize(1);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "SQL.Database, jdbc:mysql://app:secret@db/shop, true",
        "SQL.Database, jdbc:mysql://db/stock?password=secret, false",
        "Cache.redis.server, app:secret@cache, true",
        "Cache.redis.server, app:secret@cache:6379, false"
    })
    void aNameThatLostItsSecretsInTheReportStillLeadsToItsTrace(String type, String sent, boolean withType)
            throws IOException {
        String domain = "secrets" + sent.length();
        Sender sender = new Sender(domain);
        server.deliver(sender, transaction("URL", "/", NOW, 1).with(event(type, sent, NOW)));
        String reported = server.api()
                .get("/api/v1/reports/event?by=name&domain=" + domain)
                .at("/rows/0/name")
                .asText();

        JsonNode page = search(domain + "&name=" + Api.escape(reported) + (withType ? "&type=" + type : ""));

        assertThat(reported).doesNotContain("secret");
        assertThat(page.findValuesAsText("id")).containsExactly(sender.lastId());
    }

    @Test
    void aStatementWithACommentHasOneNameThatLeadsToItsTracesAndKeepsItsVerb() throws IOException {
        server.deliver(
                new Sender("comments"),
                transaction("SQL", "/* request 7f3a */ delete from cart", NOW, 1),
                transaction("SQL", "/* request 9b1c */ delete from cart", NOW, 1));

        JsonNode names = server.api().get("/api/v1/reports/transaction?domain=comments&type=SQL");
        JsonNode verbs = server.api().get("/api/v1/reports/storage?domain=comments&by=operation");

        assertThat(names.findValuesAsText("name")).containsExactly("/*?*/ delete from cart");
        assertThat(verbs.findValuesAsText("operation")).containsExactly("delete");
        assertThat(search("comments&name=" + Api.escape("/*?*/ delete from cart"))
                        .path("traces"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "domain=a&period=day&from=5, 'either period, or from and to'",
        "namespace=a, narrows a domain",
        "where.=a, needs a key",
        "domain=a&failed=perhaps, failed must be true or false",
        "domain=a&minMs=-1, minMs must be a number",
        "domain=a&limit=0, limit must be from 1 to 1000",
        "domain=a&limit=1001, limit must be from 1 to 1000",
        "domain=a&next=1_2, next must be as an earlier page gave it",
        "domain=a&next=!, next must be as an earlier page gave it",
        "domain=a&from=5&to=5, from must be before to",
        "domain=a&from=20260310, looks like a date",
        "domain=a&to=202603101030, looks like a date",
        "domain=a&minms=5, no parameter \"minms\""
    })
    void aWrongQueryIsToldWhy(String query, String cause) {
        Api.Reply reply = server.api().call("/api/v1/traces?" + query);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("detail").asText()).contains(cause);
    }

    @Test
    void aTraceRefusesAParameterThatItDoesNotKnow() {
        assertThat(server.api()
                        .call("/api/v1/traces/any?skipp=5")
                        .json()
                        .path("detail")
                        .asText())
                .startsWith("There is no parameter \"skipp\". There are: ")
                .contains("skip,");
    }

    private static JsonNode search(String domainAndMore) {
        return server.api().get("/api/v1/traces?domain=" + domainAndMore);
    }
}
