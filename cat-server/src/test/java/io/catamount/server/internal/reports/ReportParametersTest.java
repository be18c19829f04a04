package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportParametersTest {
    private static final long DAY = 24 * HOUR;
    private static final String URLS = "/api/v1/reports/transaction?domain=shop&type=URL";

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(
                new Sender("shop"),
                transaction("URL", "/pay", TEN, 1_000),
                transaction("URL", "/pay", TEN, 3_000),
                transaction("URL", "/new", TEN, 1_000),
                transaction("URL", "/pay", TEN - DAY, 8_000),
                transaction("URL", "/gone", TEN - DAY, 1_000),
                // Either side of midnight in India, and later in the day than it is now.
                transaction("URL", "/evening", TEN - DAY + 8 * HOUR + 29 * MINUTE, 1_000),
                transaction("URL", "/evening", TEN - DAY + 8 * HOUR + 30 * MINUTE, 1_000),
                transaction("Text", "=1+1", TEN, 1_000),
                transaction("Text", " @x", TEN, 1_000),
                transaction("Text", "订单,\"a\"\nb", TEN, 1_000),
                transaction("Call", "charge", TEN, 2_500).with(event("Call.app", "bank", TEN)));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void daysEndAtTheAskersMidnight() {
        assertThat(get("&period=day").at("/total/count").asInt()).isEqualTo(3);
        assertThat(get("&period=day&zone=Asia/Kolkata").at("/total/count").asInt())
                .isEqualTo(4);
        JsonNode week = get("&period=week&step=day&zone=Asia/Kolkata");
        assertThat(week.path("series").findValuesAsText("count")).containsExactly("3", "4", "0", "0", "0", "0", "0");
        assertThat(week.at("/completeness/exact").asBoolean()).isTrue();
    }

    @Test
    void aTrendHasTheChosenFieldsOfEachRowsSeries() {
        String twoMinutes = "&from=" + TEN + "&to=" + (TEN + 2 * MINUTE) + "&step=minute";
        JsonNode pay = get(twoMinutes + "&trend=count,maxMs&compare=day").at("/rows/0");

        assertThat(pay.path("trend").toString()).isEqualTo("{\"count\":[2,0],\"maxMs\":[3.0,null]}");
        assertThat(pay.at("/earlier/trend/maxMs").toString()).isEqualTo("[8.0,null]");
        assertThat(pay.findValues("series")).isEmpty();
        assertThat(server.api().call(URLS + twoMinutes + "&trend=speed").body())
                .contains("trend takes the fields count");
        assertThat(server.api().call(URLS + "&trend=count").body()).contains("trend needs a step");
    }

    @Test
    void onlyWhereTakesAnEmptyValueAtItsWord() {
        assertThat(get("&name=").at("/total/count").asInt()).isEqualTo(3);
        assertThat(get("&where.name=").at("/total/count").asInt()).isZero();
    }

    @Test
    void aLimitLeavesTheTotalWhole() {
        JsonNode report = get("&limit=1&detail=true");
        assertThat(TestServer.countsBy("name", report)).isEqualTo(Map.of("/pay", 2L));
        assertThat(report.path("rowCount").asInt()).isEqualTo(2);
        assertThat(report.at("/total/count").asInt()).isEqualTo(3);
        assertThat(report.at("/rows/0/distribution")).hasSize(2);
    }

    @Test
    void aComparisonHasTheRowsOfBothRangesUpToTheSameTimeOfDay() {
        JsonNode report = get("&period=day&compare=previous&step=hour&series=rows");
        assertThat(report.path("rows")
                        .valueStream()
                        .map(row ->
                                row.path("name").asText() + " " + row.path("count") + " " + row.at("/earlier/count")))
                .containsExactly("/pay 2 1", "/new 1 0", "/gone 0 1");
        assertThat(report.at("/earlier/to").asLong()).isEqualTo(NOW - DAY + MINUTE);
        assertThat(report.at("/earlier/total/count").asInt()).isEqualTo(2);
        assertThat(report.at("/earlier/series/10/count").asInt()).isEqualTo(2);
        assertThat(report.at("/earlier/completeness/complete").asBoolean()).isTrue();
        assertThat(report.at("/rows/0/earlier/series/10/maxMs").asInt()).isEqualTo(8);
        assertThat(report.at("/rows/2/series").findValuesAsText("count"))
                .hasSize(24)
                .containsOnly("0");
    }

    @Test
    void aDimensionWithTheNameOfAParameterIsReachedThroughWhere() {
        assertThat(server.api().get("/api/v1/reports/top?where.domain=shop").path("rows"))
                .hasSize(1);
        assertThat(server.api().get("/api/v1/reports/top?where.domain=other").path("rows"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            &perod=day      | period, date
            &where.size=1   | where.size
            &where.type=SQL | not both
            &series=rows    | needs a step
            &detail=yes     | true, false
            &limit=-1       | whole number
            &format=xls     | json, csv
            """)
    void aBadParameterIsNamed(String query, String cause) {
        Api.Reply reply = server.api().call(URLS + query);
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("detail").asText()).contains(cause);
    }

    @Test
    void csvKeepsNamesAsText() {
        Api.Reply reply = server.api().call("/api/v1/reports/transaction?domain=shop&type=Text&format=csv");
        assertThat(reply.contentType()).startsWith("text/csv; charset=utf-8");
        assertThat(reply.body())
                .startsWith("\uFEFFtype,name,count,failures,")
                .contains("\r\nText,'=1+1,1,0,", "\r\nText,' @x,1,", "\r\nText,\"订单,\"\"a\"\"\nb\",1,")
                .endsWith(",exact\r\n");
    }

    @Test
    void csvFlattensNestedFieldsAndComparisons() {
        assertThat(csv("/api/v1/reports/cross?domain=shop").get(0))
                .containsEntry("callee", "bank")
                .containsEntry("client.meanMs", "2.5");
        assertThat(csv(URLS + "&compare=day").get(0))
                .containsEntry("count", "2")
                .containsEntry("earlier.count", "1")
                .containsEntry("earlier.completeness", "exact");
    }

    @Test
    void csvOfASeriesHasALineForEachPoint() {
        assertThat(csv(URLS + "&period=week&step=day&zone=Asia/Kolkata"))
                .hasSize(7)
                .element(1)
                .satisfies(line -> assertThat(line)
                        .containsEntry("time", "2026-03-10T00:00:00+05:30")
                        .containsEntry("count", "4"));
        assertThat(csv(URLS + "&period=day&step=hour&series=rows&limit=1"))
                .hasSize(24)
                .element(10)
                .satisfies(
                        line -> assertThat(line).containsEntry("name", "/pay").containsEntry("count", "2"));
    }

    @Test
    void csvIsServedToWhoeverPrefersItAndOwnsUpEvenWithNoRows() throws IOException {
        String request = "GET " + URLS
                + "&name=none&by=host HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer "
                + TestServer.TOKEN + "\r\nAccept: %s\r\n\r\n";
        assertThat(server.exchange(request.formatted("application/json;q=0.5, text/csv")))
                .contains("Catamount-Completeness: inexact: widened\r\n", "type,name,host,count,")
                .endsWith(",completeness\r\n");
        assertThat(server.exchange(request.formatted("text/csv;q=0.5, application/json")))
                .contains("\"rows\":[]");
    }

    private static JsonNode get(String query) {
        return server.api().get(URLS + query);
    }

    /** For files with no quoted cell. */
    private static List<Map<String, String>> csv(String path) {
        List<String[]> lines = server.api()
                .call(path + "&format=csv")
                .body()
                .substring(1)
                .lines()
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(lines).allSatisfy(line -> assertThat(line).hasSameSizeAs(lines.get(0)));
        return lines.stream()
                .skip(1)
                .map(line -> IntStream.range(0, line.length)
                        .boxed()
                        .collect(Collectors.toMap(i -> lines.get(0)[i], i -> line[i])))
                .toList();
    }
}
