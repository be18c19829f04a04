package io.catamount.server.internal.catreports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CAT's report URLs give the figures that were sent. The tests share a server, and each that sends has its own domain. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class CatPagesTest {
    private static final long FIVE_PAST = TEN + 5 * MINUTE;

    private TestServer server;
    private String slowId;

    @BeforeAll
    void sendAShop(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        Sender first = new Sender("shop", "10.0.0.1");
        server.deliver(first, request(FIVE_PAST, 10_250, "0"), request(FIVE_PAST + MINUTE, 2_000_000, "0"));
        slowId = first.lastId();
        server.deliver(
                new Sender("shop", "10.0.0.2"),
                request(FIVE_PAST, 1_000_000, "500")
                        .with(event("Error", "java.io.IOException", FIVE_PAST).status("ERROR")),
                transaction("URL", "/old", TEN - MINUTE, 1_000));
        server.deliver(
                new Sender("stock", "10.0.1.1"),
                transaction("Service", "reserve", FIVE_PAST, 3_000)
                        .with(
                                event("Service.app", "shop", FIVE_PAST),
                                event("Service.client", "10.0.0.1:5123", FIVE_PAST)));
    }

    private static Call request(long at, long micros, String status) {
        return transaction("URL", "/pay", at, micros)
                .status(status)
                .with(
                        transaction("Cache.redis", "cart:get", at, 500),
                        transaction("SQL", "findOrder", at, 1_500)
                                .with(
                                        event("SQL.Method", "SELECT", at),
                                        event("SQL.Database", "jdbc:mysql://10.9.0.1:3306/trade", at)),
                        transaction("Call", "reserve", at, 4_000)
                                .with(event("Call.app", "stock", at), event("Call.server", "10.0.1.1:4080", at)));
    }

    @AfterAll
    void stop() {
        server.close();
    }

    private CatPage xml(String page) throws Exception {
        return CatPage.get(server, "/cat/r/" + page + "&forceDownload=xml");
    }

    private static String date(long millis, String pattern) {
        return DateTimeFormatter.ofPattern(pattern)
                .format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault()));
    }

    @Test
    void theApiAndCatsUrlGiveTheSameTotalAndFailures() throws Exception {
        server.deliver(
                new Sender("ten"),
                IntStream.range(0, 10)
                        .mapToObj(i -> transaction("URL", "/", NOW, 1_000).status(i < 2 ? "ERROR" : "0"))
                        .toArray(Call[]::new));

        JsonNode total = server.hour("ten", TEN).path("total");
        assertThat(total.path("count") + " " + total.path("failures")).isEqualTo("10 2");
        assertThat(xml("t?domain=ten")
                        .figures("/transaction/report/machine/type", "totalCount", "failCount", "failPercent"))
                .containsExactly("10 2 20.00");
        JsonNode type = CatPage.get(server, "/cat/r/t?domain=ten&forceDownload=json")
                .json()
                .at("/report/machines/All/types/URL");
        assertThat(type.path("totalCount") + " " + type.path("failCount") + " " + type.path("failPercent"))
                .isEqualTo("10 2 \"20.0000\"");
    }

    @Test
    void transactionsAreGivenByTypeNameHostAndMinute() throws Exception {
        CatPage names = xml("t?domain=shop&ip=All&type=URL&sort=avg");
        assertThat(names.header("Content-Type")).isEqualTo("text/xml;charset=utf-8");
        assertThat(names.header("Catamount-Completeness")).isEqualTo("exact");
        assertThat(names.body())
                .startsWith("<transaction>\n<report domain=\"shop\" startTime=\"" + date(TEN, "uuuu-MM-dd HH:mm:ss"));
        assertThat(names.all("//report/ip")).containsExactly("10.0.0.1", "10.0.0.2");
        assertThat(names.figures("//type/name", "id", "totalCount", "failCount", "min", "max", "avg", "sum", "std"))
                .containsExactly("/pay 3 1 10.25 2000.00 1003.4 3010.2 812.3");
        assertThat(Double.parseDouble(names.all("//name/@sum2").get(0))).isCloseTo(5_000_105.06, within(3.0));
        assertThat(Double.parseDouble(names.all("//name/@line50Value").get(0))).isCloseTo(1_000, within(8.0));
        assertThat(Double.parseDouble(names.all("//name/@line99Value").get(0))).isCloseTo(2_000, within(16.0));
        assertThat(names.all("//name/longestMessageUrl")).containsExactly(slowId);
        assertThat(xml("t?domain=shop&ip=10.0.0.2&type=URL")
                        .figures("//machine[@ip='10.0.0.2']//name", "totalCount", "sum"))
                .containsExactly("1 1000.0");

        CatPage graphs = xml("t?op=graphs&domain=shop&type=URL&name=/pay");
        assertThat(graphs.figures("//name/range", "value", "count", "fails", "max"))
                .containsExactly("5 2 1 1000.00", "6 1 0 2000.00");
        assertThat(graphs.figures("//name/duration", "value", "count")).containsExactly("16 1", "1024 1", "2048 1");
        assertThat(xml("t?op=graphs&domain=shop&type=URL&ip=10.0.0.1")
                        .figures("//name[@id='All']/range", "value", "count"))
                .containsExactly("5 1", "6 1");
    }

    @Test
    void theJsonOfNamesHasTheTableWithItsTotal() throws Exception {
        JsonNode results = CatPage.get(server, "/cat/r/t?domain=shop&type=SQL&forceDownload=json")
                .json()
                .at("/displayNameReport/results");
        assertThat(results.findValuesAsText("type")).containsExactly("TOTAL", "findOrder");
        assertThat(results.findValuesAsText("sum")).containsExactly("4.5000", "4.5000");
    }

    @Test
    void eventsAreGivenLikeTransactions() throws Exception {
        assertThat(xml("e?domain=shop").figures("/event//type[@id='Error']", "totalCount", "failPercent"))
                .containsExactly("1 100.00");
        assertThat(xml("e?domain=shop&op=graphs&type=Call.app&name=stock")
                        .figures("//name/range", "value", "count", "fails"))
                .containsExactly("5 2 0", "6 1 0");
    }

    @Test
    void theRangeFollowsDateStepAndHistory() throws Exception {
        String hourBefore = date(TEN - HOUR, "uuuuMMddHH");
        for (String when :
                List.of("step=-1", "date=" + hourBefore, "date=" + date(TEN + HOUR, "uuuuMMddHH") + "&step=-2")) {
            assertThat(xml("t?domain=shop&type=URL&" + when).all("//name/@id"))
                    .as(when)
                    .containsExactly("/old");
        }
        for (String when : List.of(
                "reportType=month&date=" + date(TEN, "uuuuMMdd"),
                "startDate=" + hourBefore + "&endDate=" + date(TEN + 2 * HOUR, "uuuuMMddHH"))) {
            assertThat(xml("t?op=history&domain=shop&type=URL&" + when).all("//type/@totalCount"))
                    .as(when)
                    .containsExactly("4");
        }
    }

    @Test
    void slowCallsAreUnderTheStepTheyReachedAndThresholdsHideTheRest() throws Exception {
        CatPage problems = xml("p?domain=shop");
        assertThat(problems.all("//machine[@ip='10.0.0.2']/entity/@id"))
                .containsExactlyInAnyOrder("URL:/pay", "error:java.io.IOException", "long-url:/pay");
        assertThat(problems.figures("//entity[@type='long-url']/duration", "value", "count"))
                .containsExactly("2000 1", "1000 1");
        assertThat(xml("p?domain=shop&urlThreshold=1500&type=long-url").all("//entity/duration/message"))
                .containsExactly(slowId);
        assertThat(xml("p?domain=shop&status=java.io.IOException").all("//entity/@type"))
                .containsExactly("error");
        assertThat(xml("p?domain=shop&ip=10.0.0.1").all("//entity/@type")).containsExactly("long-url");
    }

    @Test
    void crossHasBothEndsOfACall() throws Exception {
        CatPage caller = xml("cross?domain=shop&ip=10.0.0.1");
        assertThat(caller.figures("//local[@id='10.0.0.1']/remote", "id", "app"))
                .containsExactly("10.0.1.1:Pigeon.Server stock");
        assertThat(caller.figures("//type/name", "id", "totalCount", "avg", "sum"))
                .containsExactly("reserve 2 4.00 8.00");
        CatPage callee = xml("cross?domain=stock");
        assertThat(callee.figures("//remote[@role='Pigeon.Client']/type", "id", "sum"))
                .containsExactly("PigeonService 3.00");
        assertThat(callee.all("//remote[@role='Pigeon.Caller']/type/name/@totalCount"))
                .containsExactly("2", "1");
    }

    @Test
    void theMatrixGivesARequestsCostsInMicroseconds() throws Exception {
        CatPage matrix = xml("matrix?domain=shop&ip=10.0.0.1");
        assertThat(matrix.figures("//report/matrix", "name", "count", "totalTime"))
                .containsExactly("/pay 2 2010250");
        assertThat(matrix.figures("//ratio", "type", "min", "max", "totalCount", "totalTime"))
                .containsExactly("Call 1 1 2 8000", "SQL 1 1 2 3000", "Cache 1 1 2 1000");
    }

    @Test
    void dependenciesAreGivenByTheMinute() throws Exception {
        CatPage shop = xml("dependency?domain=shop");
        assertThat(shop.figures("//segment[@id=5]/index", "name", "total-count", "error-count"))
                .containsExactlyInAnyOrder("URL 2 1", "SQL 2 0", "Call 2 0", "Cache.redis 2 0", "Exception 1 1");
        assertThat(shop.figures("//segment[@id=6]/dependency", "key", "sum"))
                .containsExactlyInAnyOrder("Database:trade 1.50", "Cache:Cache.redis 0.50", "PigeonCall:stock 4.00");
        assertThat(xml("dependency?domain=stock").all("//segment[@id=5]/dependency/@key"))
                .containsExactly("PigeonService:shop");
    }

    @Test
    void stateTopAndStorageSpanDomains() throws Exception {
        CatPage state = xml("state?domain=cat");
        assertThat(state.figures("//processDomain[@name='shop']", "total", "totalLoss"))
                .containsExactly("4 0");
        assertThat(state.figures("//processDomain[@name='stock']/detail", "id", "total"))
                .containsExactly(NOW + " 1");
        CatPage top = xml("top?op=view");
        assertThat(top.figures("//topReport/domain[@name='shop']/segment[@id=5][@error=1]/*", "id", "count"))
                .containsExactly("java.io.IOException 1", "10.0.0.2 1");
        assertThat(xml("top?step=1").all("//lastTopReport/domain[@name='shop']/segment/@error"))
                .containsExactly("1");
        assertThat(xml("storage?id=trade")
                        .figures(
                                "//machine[@id='10.9.0.1']/domain[@id='shop']/operation[@id='select']/segment",
                                "id",
                                "count",
                                "sum"))
                .containsExactly("5 2 3.0", "6 1 1.5");
        assertThat(CatPage.get(server, "/cat/r/model/storage/redis-Cache/CURRENT")
                        .figures("//operation", "id", "count"))
                .containsExactly("get 3");
    }

    @Test
    void heartbeatsAreOneHostsReadingsByTheMinute() throws Exception {
        String status =
                "<status><thread count='%d'/><extension id='Pool'><extensionDetail id='Busy' value='%<d'/></extension></status>";
        server.deliver(List.of(
                LoneRecords.heartbeat("beats", "10.0.0.1", FIVE_PAST, status.formatted(7)),
                LoneRecords.heartbeat("beats", "10.0.0.2", FIVE_PAST, status.formatted(8)),
                LoneRecords.heartbeat("beats", "10.0.0.2", FIVE_PAST + MINUTE, status.formatted(9))));
        CatPage second = xml("h?domain=beats&ip=10.0.0.2");
        assertThat(second.figures("//period", "minute", "thread-count")).containsExactly("5 8", "6 9");
        assertThat(second.figures("//extension[@id='Pool']/detail", "id", "value"))
                .containsExactly("Busy 8.0", "Busy 9.0");
        assertThat(xml("h?domain=beats").all("//machine/@ip")).containsExactly("10.0.0.1");
    }

    @Test
    void metricsAreAReportAndCharts() throws Exception {
        server.deliver(List.of(
                LoneRecords.metric("till", TEN - MINUTE, "orders", "C", "2"),
                LoneRecords.metric("till", FIVE_PAST, "orders", "C", "3"),
                LoneRecords.metric("till", FIVE_PAST, "pay", "T", "40"),
                LoneRecords.metric("till", FIVE_PAST, "pay", "T", "45")));
        assertThat(CatPage.get(server, "/cat/r/model/business/till/CURRENT")
                        .figures("//segment", "id", "count", "sum", "avg"))
                .containsExactly("5 3 3.0 1.0", "5 2 85.0 42.5");
        JsonNode charts = new ObjectMapper()
                .readTree(xml("business?name=till").all("/business/lineCharts").get(0));
        assertThat(charts.findValuesAsText("id")).containsExactly("till:orders:COUNT", "till:pay:AVG");
        assertThat(charts.findValuesAsText("" + (TEN - MINUTE))).containsExactly("2.0", "0.0");
        assertThat(charts.findValuesAsText("" + FIVE_PAST)).containsExactly("3.0", "42.5");
        String since = date(TEN, "uuuu-MM-dd'%20'HH:mm");
        assertThat(xml("business?name=till&startDate=" + since).body())
                .contains("" + FIVE_PAST)
                .doesNotContain("" + (TEN - 2 * HOUR));
    }

    @Test
    void aModelIsGzippedAndHasAMachineForEachHost() throws Exception {
        CatPage model = CatPage.get(server, "/cat/r/model/transaction/shop/CURRENT?op=xml&type=URL");
        assertThat(model.header("Content-Encoding")).isEqualTo("gzip");
        assertThat(model.body()).startsWith("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<transaction-report ");
        assertThat(model.all("//machine/type/name/@totalCount")).containsExactly("2", "1");
        assertThat(model.figures("//machine[@ip='10.0.0.1']/type/range2", "value", "count"))
                .containsExactly("5 1", "6 1");
        assertThat(CatPage.get(server, "/cat/r/model/transaction/shop/LAST").all("//machine/@ip"))
                .containsExactly("10.0.0.2");
    }

    @Test
    void anAnswerThatLacksSomethingSaysSo() throws Exception {
        Sender late = new Sender("late");
        server.deliver(late, transaction("URL", "/", NOW, 1), transaction("URL", "/", NOW + 48 * HOUR, 1));
        CatPage refused = xml("t?domain=late");
        assertThat(refused.all("/transaction/@completeness")).containsExactly("incomplete: refused");
        assertThat(refused.header("Catamount-Completeness")).isEqualTo("incomplete: refused");

        CatPage noMinutes = xml("t?op=graphs&domain=shop&type=URL&name=/pay&ip=10.0.0.1");
        assertThat(noMinutes.all("//name/@totalCount")).containsExactly("2");
        assertThat(noMinutes.all("//range")).isEmpty();
        assertThat(noMinutes.all("/transaction/@completeness")).containsExactly("incomplete: noMinutes");
    }

    @Test
    void namesStayTextInBothFormats() throws Exception {
        String name = "<a b=\"c\">&amp; ]]> \t\r\n 订单 \uD83D\uDE00 \u0000\u001b";
        server.deliver(new Sender("odd", "<&>"), transaction("T", name, NOW, 1));
        CatPage page = xml("t?domain=odd&type=T");
        assertThat(page.all("//name/@id")).containsExactly(name.replaceAll("[\\x00\\x1b]", "\uFFFD"));
        assertThat(page.all("//report/ip")).containsExactly("<&>");
        assertThat(CatPage.get(server, "/cat/r/t?domain=odd&type=T&forceDownload=json")
                        .json()
                        .at("/report/machines/All/types/T/names")
                        .has(name))
                .isTrue();
    }

    @Test
    void aMessageLinkLeadsToItsTrace() throws Exception {
        CatPage link = CatPage.get(server, "/cat/r/m/" + slowId + "?domain=shop&waterfall=true");
        assertThat(link.status()).isEqualTo(302);
        assertThat(server.api()
                        .get(URI.create("/cat/r/m/id")
                                .resolve(link.header("Location"))
                                .toString())
                        .path("id")
                        .asText())
                .isEqualTo(slowId);
        assertThat(CatPage.get(server, "/cat/r/m/a%0d%0ab%20c").header("Location"))
                .isEqualTo("../../../api/v1/traces/a%0D%0Ab%20c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t?domain=shop                                             | forceDownload=xml
            t?forceDownload=xml&op=groupReport                        | op must be
            t?forceDownload=xml&date=2026-03-10                       | yyyyMMddHH
            t?forceDownload=xml&date=2026023010                       | not in the calendar
            t?forceDownload=xml&step=back                             | step must be
            t?forceDownload=xml&op=history&reportType=year            | day, week or month
            t?forceDownload=xml&op=history&startDate=20990101         | before endDate
            p?forceDownload=xml&sqlThreshold=-1                       | sqlThreshold
            top?forceDownload=xml&op=history                          | one hour at a time
            storage?forceDownload=xml&type=RPC                        | SQL or Cache
            model/transaction/shop/HISTORICAL                         | CURRENT or LAST
            model/logview/shop/CURRENT                                | no report named
            """)
    void aBadRequestIsToldWhatIsWrong(String page, String detail) throws Exception {
        CatPage answer = CatPage.get(server, "/cat/r/" + page);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().path("detail").asText()).contains(detail);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t?domain=shop&forceDownload=xml", "model/transaction/shop/CURRENT", "m/id"})
    void theTokenIsNeeded(String page) {
        assertThat(new Api(server.httpPort(), "").call("/cat/r/" + page).status())
                .isEqualTo(401);
    }
}
