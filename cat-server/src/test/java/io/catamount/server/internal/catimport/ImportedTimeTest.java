package io.catamount.server.internal.catimport;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.internal.catimport.ImportApiTest.TRANSACTIONS;
import static io.catamount.server.internal.catimport.ImportApiTest.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reports, rules, the diagnosis and proposed limits make of imported hours, and of the time around them. */
class ImportedTimeTest {
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static long at(int hour, int minute) {
        return TEN + (hour - 10) * HOUR + minute * MINUTE;
    }

    private List<String> reasons(String domain, long from, long to) {
        return Api.reasons(server.api().report("transaction", domain, from, to));
    }

    private JsonNode backTest(String fields) {
        String rule = ("{'name':'a','domain':'shop'," + fields + "}").replace('\'', '"');
        return server.api()
                .get("/api/v1/back-test?days=1&rule=" + Api.escape(rule))
                .path("backTest");
    }

    @Test
    void timeThatWasNeitherImportedNorCountedHasNoRecords() throws IOException {
        outcome(server, "shop", at(6, 0), TRANSACTIONS);
        outcome(server, "shop", at(8, 0), TRANSACTIONS);
        server.deliver(new Sender("bank"), Call.transaction("URL", "/pay", NOW, 1_000));

        JsonNode between = server.hour("shop", at(7, 0));
        assertThat(between.at("/completeness/complete").asBoolean()).isFalse();
        assertThat(between.at("/completeness/reasons/0/message").asText())
                .startsWith("There are no records between 2026-03-10T07:00:00Z and 2026-03-10T08:00:00Z");
        assertThat(reasons("shop", at(8, 0), at(9, 0))).containsExactly("imported");
        assertThat(reasons("shop", at(9, 0), at(10, 0))).containsExactly("noRecords");
        assertThat(reasons("bank", at(8, 0), at(9, 0))).containsExactly("noRecords");
        assertThat(reasons("bank", at(10, 29), NOW)).containsExactly("noRecords");
        assertThat(reasons("bank", NOW, at(10, 31))).isEmpty();

        // The shop stays with CAT for a while after the server's start.
        server.clock.advance(Duration.ofMinutes(100));
        assertThat(reasons("shop", at(11, 0), at(12, 0))).contains("noRecords");
        assertThat(reasons("shop", at(12, 0), at(12, 10))).doesNotContain("noRecords");
        server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", at(12, 10), 1_000));
        server.restartAfter(Duration.ZERO);
        server.clock.advance(Duration.ofHours(2));
        assertThat(reasons("shop", at(12, 9), at(12, 10))).contains("noRecords");
        assertThat(reasons("shop", at(12, 10), at(14, 0))).doesNotContain("noRecords");
        assertThat(reasons("bank", NOW, at(14, 0))).doesNotContain("noRecords");
    }

    @Test
    void lateCallsFromBeforeTheServersStartAreRecordsOfTheirServiceAndItsEnvironment() throws IOException {
        outcome(server, "shop", at(6, 0), TRANSACTIONS);
        server.deliver(
                new Sender("bank"),
                Call.transaction("URL", "/pay", at(9, 10), 1_000),
                Call.transaction("URL", "/pay", at(10, 5), 1_000));
        server.restartAfter(Duration.ZERO);

        for (String domain : List.of("bank", "")) {
            BiFunction<Long, Long, List<String>> reasons =
                    (from, to) -> Api.reasons(server.api().report("top", domain, from, to));
            assertThat(reasons.apply(at(9, 0), at(10, 0))).doesNotContain("noRecords");
            assertThat(reasons.apply(at(10, 4), at(10, 5))).contains("noRecords");
            assertThat(reasons.apply(at(10, 5), NOW)).doesNotContain("noRecords");
        }
    }

    @Test
    void aRuleAboutAbsenceIsNotJudgedWhereThereAreNoRecords() {
        outcome(server, "shop", at(6, 0), TRANSACTIONS);
        outcome(server, "shop", at(8, 0), TRANSACTIONS);

        JsonNode result = backTest(
                "'source':'transaction','where':{'type':'URL'},'conditions':[{'measure':'count','atMost':0,'minutes':30}]");

        // Each imported hour has calls only in its minutes 1 and 40.
        assertThat(result.path("firings")
                        .valueStream()
                        .map(firing -> firing.path("from").asLong()))
                .filteredOn(from -> from > at(6, 1))
                .containsExactly(at(6, 32), at(8, 32));
        int point = (int) ((at(7, 30) - result.path("from").asLong())
                / result.path("stepMs").asLong());
        assertThat(result.path("values").get(point).isNull()).isTrue();
    }

    @Test
    void anErrorIsNotNewOnlyBecauseImportedOnesHaveNoFingerprint() throws IOException {
        outcome(server, "shop", at(8, 0), TRANSACTIONS);
        outcome(server, "shop", at(8, 0), """
                'report':'problem','rows':[{'kind':'error','type':'(unknown)','name':'a.Timeout','host':'a','count':5}]""");
        server.deliver(
                new Sender("shop"),
                Call.event("Exception", "a.Timeout", NOW)
                        .status("ERROR")
                        .data("a.Timeout\n\tat a.Pay.run(Pay.java:1)"));
        server.clock.advance(Duration.ofMinutes(3));
        String rule =
                "'source':'exception','per':['name','fingerprint'],'conditions':[{'measure':'count','unseenDays':1}]";
        assertThat(backTest(rule).path("firings"))
                .noneMatch(firing -> firing.path("from").asLong() > NOW);

        server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", at(7, 0), 1_000));
        assertThat(backTest(rule).path("firings"))
                .anyMatch(firing -> firing.path("from").asLong() > NOW);
    }

    @Test
    void trafficHasNotStoppedInAnHourThatWasImported() throws IOException {
        server.deliver(
                new Sender("shop"),
                LongStream.range(0, 900)
                        .mapToObj(call -> Call.transaction("URL", "/pay", at(8, 50) + call * 666, 1_000))
                        .toArray(Call[]::new));
        String diagnosis = "/api/v1/diagnosis?from=%d&to=%d&compareFrom=%d&compareTo=%d"
                .formatted(at(9, 0), at(9, 10), at(8, 50), at(9, 0));
        assertThat(server.api().get(diagnosis).path("causes")).hasSize(1);

        outcome(server, "shop", at(9, 0), TRANSACTIONS);
        assertThat(server.api().get(diagnosis).path("causes")).isEmpty();
    }

    @Test
    void aLimitIsProposedFromTheMinutesThatTheWeekHas() throws IOException {
        outcome(server, "shop", TEN - 7 * 24 * HOUR, """
                'report':'transaction','rows':[{'type':'URL','name':'/pay','host':'a','count':100,'durationsMs':[100,1,1,100]}]""");
        outcome(server, "shop", at(8, 0), TRANSACTIONS);
        server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", NOW, 1_000));

        JsonNode proposal = server.api().get("/api/v1/limits/proposal?domain=shop&type=URL&name=/pay");

        assertThat(proposal.path("minutes").asInt()).isEqualTo(3);
        assertThat(proposal.path("healthyPeak").asDouble()).isEqualTo(2.5);
        assertThat(Api.reasons(proposal)).contains("notImported").doesNotContain("widened");
    }
}
